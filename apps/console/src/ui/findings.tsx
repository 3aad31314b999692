import type { ReactNode } from 'react';
import type { ApiError } from '../api/errors';
import type { Finding, ItemRef, Receipt } from '../api/replies';
import { counted, numeral, sameName } from '../format';
import { useScope } from '../state/scope';
import type { Result } from '../state/use-reply';
import { AccessChanges } from './access-changes';
import { forConsole } from './hints';
import { Icon } from './icon';
import { ItemLink, Path } from './marks';
import { Paged } from './paging';
import { RewrittenItems } from './rewritten-items';
import { Notice } from './states';

interface FindingsProps {
  findings: readonly Finding[];
  /** The item in view, which its own findings need not name. */
  about?: ItemRef;
  onLocate?: (finding: Finding) => void;
}

export function Findings({ findings, about, onLocate }: FindingsProps): ReactNode {
  const { may } = useScope();
  if (findings.length === 0) return null;
  return (
    <Paged rows={findings} size={20}>
      {(rows) => (
        <ul className="findings">
          {rows.map((finding, index) => {
            const { severity, item, path, message, hint, rule } = finding;
            const isOwn =
              about !== undefined &&
              sameName(about, item) &&
              (!item.organizationId || item.organizationId === about.organizationId);
            return (
              <li key={index} className={`tone-${severity}`}>
                <Icon name={severity} />
                <div className="grow">
                  <span className="visually-hidden">{severity}: </span>
                  <p>{forConsole(message)}</p>
                  <p className="muted">{forConsole(hint, may('change-datasources'))}</p>
                  <div className="row detail">
                    {!isOwn && item.type !== 'change' && <ItemLink item={item} />}
                    {path && isOwn && onLocate ? (
                      <button type="button" className="link mono" onClick={() => onLocate(finding)}>
                        <Path path={path} />
                      </button>
                    ) : (
                      path && (
                        <code>
                          <Path path={path} />
                        </code>
                      )
                    )}
                    <span className="mono muted">{rule}</span>
                  </div>
                </div>
              </li>
            );
          })}
        </ul>
      )}
    </Paged>
  );
}

export function Refused({
  error,
  title = 'Refused',
  ...rest
}: { error: ApiError; title?: string } & Omit<FindingsProps, 'findings'>): ReactNode {
  const { findings, message, code, omitted } = error;
  const count = counted(findings.length + omitted, 'finding');
  const summary = omitted > 0 ? `${count}, of which ${numeral(findings.length)} are listed.` : `${count}.`;
  const isOutage = /^(UNREACHABLE|HTTP_|SERVICE_UNAVAILABLE|OUTCOME_UNKNOWN|INTERNAL_ERROR)/.test(code);
  return (
    <>
      <Notice tone="error" title={isOutage ? 'No answer' : title}>
        {findings.length > 0 ? summary : forConsole(message)} <span className="mono muted">{code}</span>
      </Notice>
      <Findings findings={findings} {...rest} />
    </>
  );
}

/** What a dry run says. */
export function Verdict({ result, ...rest }: { result: Result<Receipt> } & Omit<FindingsProps, 'findings'>): ReactNode {
  if (result.error) return <Refused error={result.error} title="This would be refused" {...rest} />;
  if (!result.data) return <Notice tone="neutral" icon="clock" title="Checking…" />;
  const { advisories = [] } = result.data;
  const hasErrors = advisories.some(({ severity }) => severity === 'error');
  return (
    <>
      <Notice
        tone={hasErrors ? 'warning' : 'ok'}
        title={`This would be accepted${hasErrors ? ', though it has errors' : ''}`}
      >
        The dry run gave {advisories.length > 0 ? counted(advisories.length, 'advisory note') : 'no findings'}.
      </Notice>
      <Findings findings={advisories} {...rest} />
      <AccessChanges {...result.data} />
      <RewrittenItems edits={result.data.edits ?? []} />
    </>
  );
}

/** Whether a draft lacks nothing but other drafts. `asDraft` is the verdict on it as a draft. */
export function waitsForDrafts({ data }: Result<Receipt>): boolean {
  const errors = data?.advisories?.filter(({ severity }) => severity === 'error') ?? [];
  return errors.length > 0 && errors.every(({ metByDraft }) => metByDraft);
}

export function WaitsForDrafts(): ReactNode {
  return (
    <Notice tone="info" title="It uses other drafts">
      Publish those first, or put them all in one package and publish them together.
    </Notice>
  );
}
