import { Component, type ReactNode } from 'react';
import { Notice } from '../ui/states';

/** Keeps the navigation alive when a view fails, as it does if an upgrade has removed the editor's file. */
export class CrashBarrier extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    const reload = (
      <button type="button" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <Notice tone="error" title="This view could not be shown" actions={reload}>
        The server may have been upgraded since this page was loaded.
      </Notice>
    );
  }
}
