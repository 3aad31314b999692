import type { ReactNode } from 'react';
import type { ItemRef } from '../api/replies';
import { clipped, keyOf, numeral, words } from '../format';
import { hrefToItem } from '../state/route';

const MOST_NODES = 8;
const LONGEST_NAME = 28;
const NODE = { width: 244, height: 48, pitch: 60 };
const [WIDTH, TOP, MARGIN] = [980, 46, 24];
const COLUMNS = { dependants: MARGIN, item: (WIDTH - NODE.width) / 2, targets: WIDTH - MARGIN - NODE.width };

interface GraphProps {
  item: ItemRef;
  dependants: ItemRef[];
  targets: ItemRef[];
}

/** Arrows run left to right, from what depends to what is depended on. */
export function DependencyGraph({ item, dependants, targets }: GraphProps): ReactNode {
  const rows = Math.min(MOST_NODES, Math.max(dependants.length, targets.length));
  const middle = TOP + (rows * NODE.pitch) / 2;
  return (
    <div className="scroller">
      <svg
        className="graph"
        viewBox={`0 0 ${WIDTH} ${TOP + rows * NODE.pitch + MARGIN}`}
        role="group"
        aria-label="Dependency graph"
      >
        <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0l8 4-8 4z" />
        </marker>
        <Side side="dependants" caption="Used by" items={dependants} middle={middle} />
        <Side side="targets" caption="Uses" items={targets} middle={middle} />
        <g className="node focus">
          <Box x={COLUMNS.item} y={middle} kind={words(item.type)} name={item.name} />
        </g>
      </svg>
    </div>
  );
}

interface SideProps {
  side: 'dependants' | 'targets';
  caption: string;
  items: ItemRef[];
  middle: number;
}

function Side({ side, caption, items, middle }: SideProps): ReactNode {
  const x = COLUMNS[side];
  const slots = Math.min(items.length, MOST_NODES);
  const shown = items.length > MOST_NODES ? items.slice(0, MOST_NODES - 1) : items;
  const yOf = (index: number): number => middle + (index - (slots - 1) / 2) * NODE.pitch;
  const edgeTo = (y: number): string =>
    side === 'dependants'
      ? curve(x + NODE.width, y, COLUMNS.item, middle)
      : curve(COLUMNS.item + NODE.width, middle, x, y);
  return (
    <>
      <text className="caption" x={x} y={TOP - 12}>
        {caption}
        {items.length === 0 && ' nothing'}
      </text>
      {shown.map((item, index) => (
        <g key={keyOf(item)} className="node">
          <path className="edge" d={edgeTo(yOf(index))} markerEnd="url(#arrow)" />
          <a href={hrefToItem(item, 'dependencies')}>
            <Box
              x={x}
              y={yOf(index)}
              kind={[words(item.type), item.organizationId].filter(Boolean).join(' · ')}
              name={item.name}
            />
          </a>
        </g>
      ))}
      {shown.length < items.length && (
        <g className="node rest">
          <path className="edge" d={edgeTo(yOf(slots - 1))} markerEnd="url(#arrow)" />
          <Box x={x} y={yOf(slots - 1)} kind="Listed below" name={`${numeral(items.length - shown.length)} more`} />
        </g>
      )}
    </>
  );
}

function curve(fromX: number, fromY: number, toX: number, toY: number): string {
  const bend = (fromX + toX) / 2;
  return `M${fromX} ${fromY}C${bend} ${fromY} ${bend} ${toY} ${toX - 10} ${toY}h8`;
}

function Box({ x, y, kind, name }: { x: number; y: number; kind: string; name: string }): ReactNode {
  return (
    <g transform={`translate(${x} ${y - NODE.height / 2})`}>
      {name.length > LONGEST_NAME && <title>{name}</title>}
      <rect width={NODE.width} height={NODE.height} rx={8} />
      <text className="kind" x={14} y={19}>
        {clipped(kind, 34)}
      </text>
      <text className="name" x={14} y={36}>
        {clipped(name, LONGEST_NAME)}
      </text>
    </g>
  );
}
