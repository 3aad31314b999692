import type { ReactNode } from 'react';
import type { ApiError } from '../api/errors';
import type { Result } from '../state/use-reply';
import { Icon, type IconName } from './icon';
import type { Tone } from './marks';

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading" aria-busy="true">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({
  icon = 'search',
  title,
  children,
}: {
  icon?: IconName;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}

interface NoticeProps {
  tone: Tone;
  icon?: IconName;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, icon, title, actions, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice tone-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name={icon ?? (tone === 'neutral' ? 'info' : tone)} />
      <div className="grow">
        <strong>{title}</strong>
        {children && <div>{children}</div>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Failure({ error, onRetry }: { error: ApiError; onRetry: () => void }): ReactNode {
  if (error.isErased)
    return (
      <Notice tone="neutral" title="Erased">
        {error.message}
      </Notice>
    );
  return (
    <Notice
      tone="error"
      title={error.isNotFound ? 'Not found' : 'This could not be loaded'}
      actions={
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      }
    >
      {error.message} {error.requestId && <span className="mono muted">Request {error.requestId}</span>}
    </Notice>
  );
}

export function Loaded<Reply>({
  result,
  children,
}: {
  result: Result<Reply>;
  children: (data: Reply) => ReactNode;
}): ReactNode {
  if (result.error) return <Failure error={result.error} onRetry={result.reload} />;
  return result.data === undefined ? <Loading /> : children(result.data);
}
