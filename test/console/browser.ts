import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { source as axeSource } from 'axe-core';
import { type Browser, type BrowserContext, chromium as driver, type Page } from 'playwright-core';
import type { Client } from '../support/client';
import { chromium } from '../support/programs';
import { eventually, ROOT, type Server, type ServerOptions, useSandbox } from '../support/server';

const QUIET = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** One tab of the console, driven by what a user sees. */
export class Tab {
  /** Uncaught errors, violations of the content security policy, and requests to other hosts. */
  readonly mishaps: string[] = [];

  constructor(
    readonly page: Page,
    private readonly url: string,
  ) {
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => this.mishaps.push(error.message));
    page.on('console', (message) => {
      if (/Content.Security.Policy/i.test(message.text())) this.mishaps.push(message.text());
    });
    page.on('request', (request) => {
      if (![`${url}/`, 'data:'].some((start) => request.url().startsWith(start))) this.mishaps.push(request.url());
    });
  }

  go = (route = '/') => this.page.goto(`${this.url}/console#${route}`);
  button = (name) => this.page.getByRole('button', { name, exact: true });
  link = (name) => this.page.getByRole('link', { name, exact: true });
  field = (label) => this.page.getByLabel(label, { exact: true });
  sections = () => this.page.getByRole('navigation', { name: 'Sections' }).getByRole('link').allInnerTexts();

  sees = (text: string, within = 'body') =>
    eventually(async () => expect(await this.page.locator(within).innerText()).toContain(text), 20_000);

  async paste(token: string) {
    await this.field('Token').evaluate((input, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', text);
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, token);
  }

  /** Adds an entry to one of a form's lists, by its label or by a choice. */
  async add(noun: string, label: string) {
    const control = this.field(`New ${noun}`).last();
    await ((await control.evaluate((element) => element.tagName)) === 'SELECT'
      ? control.selectOption(label)
      : control.fill(label));
    await this.button(`Add the ${noun}`).last().click();
  }

  /** Opens or closes an entry of a form's list. */
  toggle = (title: string) =>
    this.page
      .locator('.part-title', { has: this.page.getByText(title, { exact: true }) })
      .first()
      .click();

  /** Replaces the editor's text. */
  async write(body: object | string) {
    await this.field('Definition').press('ControlOrMeta+a');
    await this.page.keyboard.insertText(typeof body === 'string' ? body : JSON.stringify(body, null, 2));
  }

  /** Holds back the requests that match. The result sends them on. */
  async holdBack(url: RegExp) {
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.route(url, (route) => released.then(() => route.continue()));
    return release;
  }

  /** Makes the requests that match take as long as on a poor line. */
  slowDown = (url: RegExp) => this.page.route(url, (route) => sleep(500).then(() => route.continue()));

  /** Confirms the open dialog, once its dry run allows that. */
  async confirm(verb: string, message = '') {
    const dialog = this.page.getByRole('dialog');
    await dialog.getByLabel('Message').fill(message);
    await dialog.getByRole('button', { name: verb, exact: true }).click();
    await dialog.waitFor({ state: 'detached' });
  }

  /** What axe finds serious or critical in the view, once it has loaded. */
  async barriers(): Promise<string[]> {
    await eventually(async () => expect(await this.page.locator('[aria-busy=true]').count()).toBe(0));
    if (!(await this.page.evaluate('"axe" in window'))) await this.page.evaluate(axeSource);
    return this.page.evaluate(`axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ': ' + html.slice(0, 120))))`);
  }
}

/** A server with the example app, and a browser. A test fails if any of its tabs had a mishap. */
export function useConsole(options: ServerOptions = {}, editor = 'JSON') {
  const sandbox = useSandbox(afterAll);
  const tabs: Tab[] = [];
  let browser: Browser;
  let shared: BrowserContext;

  const world = {
    sandbox,
    server: undefined as unknown as Server,

    /** Tabs share a cache, which is quicker, but not a token. `url` names another service than the server. */
    async openTab({ emptyCache = false, url = '' } = {}) {
      const tab = new Tab(await (emptyCache ? browser : shared).newPage(), url || world.server.url);
      tabs.push(tab);
      await tab.page.addInitScript(`localStorage.setItem('metaledger.editor', '${editor}')`);
      return tab;
    },

    async signIn({ token, url }: Client, route = '/') {
      const tab = await world.openTab({ url });
      await tab.go(route);
      await tab.paste(token as string);
      await tab.button('Sign out').waitFor();
      return tab;
    },
  };

  beforeAll(async () => {
    browser = await driver.launch({ executablePath: chromium, args: QUIET });
    sandbox.defer(() => browser.close());
    shared = await browser.newContext();
    // The window would otherwise close with its last tab, and opening one is slow.
    await shared.newPage();
    world.server = await sandbox.start({ definitions: join(ROOT, 'examples/bike-shop'), ...options });
  });

  afterEach(async () => {
    const used = tabs.splice(0);
    await Promise.all(used.map(({ page }) => page.close()));
    expect(used.flatMap(({ mishaps }) => mishaps)).toEqual([]);
  });

  return world;
}
