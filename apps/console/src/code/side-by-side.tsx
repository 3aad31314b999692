import { MergeView } from '@codemirror/merge';
import { EditorState, type EditorStateConfig } from '@codemirror/state';
import { type ReactNode, useEffect, useRef } from 'react';
import { jsonView } from './appearance';

export interface SideBySideProps {
  labels: [left: string, right: string];
  left: string;
  right: string;
}

const pane = (label: string, doc: string): EditorStateConfig => ({
  doc,
  extensions: [jsonView(label), EditorState.readOnly.of(true)],
});

export function SideBySide({ labels: [leftLabel, rightLabel], left, right }: SideBySideProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const view = new MergeView({
      parent: host.current ?? undefined,
      a: pane(leftLabel, left),
      b: pane(rightLabel, right),
      collapseUnchanged: { margin: 3, minSize: 6 },
    });
    return () => view.destroy();
  }, [leftLabel, rightLabel, left, right]);
  return (
    <div className="side-by-side">
      <div className="sides" aria-hidden="true">
        <span>{leftLabel}</span>
        <span>{rightLabel}</span>
      </div>
      <div ref={host} />
    </div>
  );
}
