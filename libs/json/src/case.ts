/** The same text for every way to write it in upper and lower case, in any script. Turkish İ has a dot to lose. */
export const foldCase = (text: string): string => text.toLowerCase().toUpperCase().replaceAll('I\u0307', 'I');
