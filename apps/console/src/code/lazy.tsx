import { lazy, type ReactNode, Suspense } from 'react';
import { Loading } from '../ui/states';
import type { CodeEditorProps } from './code-editor';
import type { SideBySideProps } from './side-by-side';

// CodeMirror is larger than the rest of the console, so it is fetched on first use.
const LazyEditor = lazy(async () => ({ default: (await import('./code-editor')).CodeEditor }));
const LazySideBySide = lazy(async () => ({ default: (await import('./side-by-side')).SideBySide }));

export function CodeEditor(props: CodeEditorProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <LazyEditor {...props} />
    </Suspense>
  );
}

export function SideBySide(props: SideBySideProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <LazySideBySide {...props} />
    </Suspense>
  );
}
