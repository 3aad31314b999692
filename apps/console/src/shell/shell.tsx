import { type ReactNode, useEffect, useRef } from 'react';
import { useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { Toast } from '../ui/toast';
import { ChangeBanner, ChangeSwitch } from './change-switch';
import { CrashBarrier } from './crash-barrier';
import { OrganizationSwitch } from './organization-switch';
import { PastBanner } from './past-banner';
import { Sidebar } from './sidebar';
import { TimeControl } from './time-control';
import { useFreshness } from './use-freshness';
import { CurrentView } from './views';

export function Shell(): ReactNode {
  const { at, change, may } = useScope();
  const { path } = useRoute();
  const main = useRef<HTMLElement>(null);
  useFreshness(may('audit'));

  // A new view starts at its top, as a new page would. An item's tabs count as one view.
  const view = path.slice(0, 3).join('/');
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [view]);

  return (
    <div className={at === undefined ? 'shell' : 'shell past'}>
      <button type="button" className="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Sidebar />
      <div className="workspace">
        <header className="top">
          <div className="topbar">
            {may('read') && <OrganizationSwitch />}
            {may('history') && at === undefined && <ChangeSwitch />}
            {may('audit') && <TimeControl />}
          </div>
          {at !== undefined && may('audit') && <PastBanner at={at} />}
          {change !== undefined && <ChangeBanner name={change} />}
        </header>
        <main ref={main} tabIndex={-1}>
          <CrashBarrier key={view}>
            <CurrentView />
          </CrashBarrier>
        </main>
      </div>
      <Toast />
    </div>
  );
}
