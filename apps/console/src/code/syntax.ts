import { visit } from 'jsonc-parser';

export function syntaxErrorIn(text: string): string | undefined {
  try {
    JSON.parse(text);
    return repeatedKeyIn(text);
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

/** `JSON.parse` would keep the last of two values in silence. */
function repeatedKeyIn(text: string): string | undefined {
  const open: Set<string>[] = [];
  let fault: string | undefined;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (open.at(-1)?.has(key)) fault ??= `The key "${key}" is given twice, the second time on line ${line + 1}.`;
      open.at(-1)?.add(key);
    },
  });
  return fault;
}
