export const words = (list: string): string[] => list.split(/\s+/).filter(Boolean);
