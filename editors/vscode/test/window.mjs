// Opens a folder in real VS Code (code-server in Chromium) with the packaged extension.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const quiet = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
};

/** prefix is the conda environment that holds code-server. */
export async function openWindow({ prefix, browserPath, vsix, home, folder, file, settings = {} }) {
  const write = (scope, values) => {
    mkdirSync(join(home, 'data', scope), { recursive: true });
    writeFileSync(join(home, 'data', scope, 'settings.json'), JSON.stringify(values));
  };
  // A running window follows the machine's settings file, but not the user's.
  const configure = (values) => write('Machine', values);
  write('User', { ...quiet, ...settings });
  configure({});
  const env = { PATH: process.env.PATH, HOME: home, PASSWORD: randomUUID(), EXTENSIONS_GALLERY: '{}' };
  // conda's launcher would take node from the PATH, which may be too old.
  const node = join(prefix, 'bin', 'node');
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'), '--user-data-dir', join(home, 'data'),
    '--extensions-dir', join(home, 'extensions'), '--disable-telemetry', '--disable-update-check',
  ];
  execFileSync(node, [...args, '--install-extension', vsix], { env });
  const server = spawn(node, [...args, '--bind-addr', '127.0.0.1:0', '--disable-proxy', '--disable-workspace-trust'], { env, detached: true });
  process.on('exit', () => process.kill(-server.pid, 'SIGKILL'));
  const host = await new Promise((resolve, reject) => {
    server.stdout.on('data', (chunk) => {
      const found = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(chunk);
      if (found) resolve(found[1]);
    });
    once(server, 'exit').then(() => reject(new Error('code-server ended')));
  });

  const browser = await chromium.launch({ executablePath: browserPath, args: ['--disable-background-networking', '--disable-component-update'] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
  page.setDefaultTimeout(120_000);
  await page.request.post(`http://${host}/login`, { form: { password: env.PASSWORD } });
  const payload = JSON.stringify(file ? [['openFile', `vscode-remote://${host}${join(folder, file)}`]] : []);
  await page.goto(`http://${host}/?${new URLSearchParams({ folder, payload })}`);

  const see = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
  const pick = async (typed, shown) => {
    await page.keyboard.press('Control+P');
    await page.locator('.quick-input-widget input').fill(typed);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: shown }).first().click();
  };
  /** The middle of some words in the active editor. */
  const pointOf = async (words) => (await page.waitForFunction((wanted) => {
    for (const line of document.querySelectorAll('.editor-group-container.active .view-line')) {
      let at = line.textContent.replaceAll('\u00a0', ' ').indexOf(wanted);
      if (at < 0) continue;
      at += Math.floor(wanted.length / 2);
      for (const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT); walker.nextNode(); at -= walker.currentNode.length) {
        if (at < walker.currentNode.length) {
          const range = new Range();
          range.setStart(walker.currentNode, at);
          range.setEnd(walker.currentNode, at + 1);
          const { x, y, height } = range.getBoundingClientRect();
          return [x + 1, y + height / 2];
        }
      }
    }
    return undefined;
  }, words)).jsonValue();

  return {
    page, see, configure,
    close: () => browser.close(),
    command: (title) => pick(`>${title}`, title),
    open: async (name) => {
      await pick(name, name.split('/').pop());
      await see('.tab.active', name.split('/').pop());
    },
    click: async (words) => page.mouse.click(...await pointOf(words)),
    hover: async (words) => page.mouse.move(...await pointOf(words), { steps: 3 }),
    webview: () => page.frameLocator('iframe.webview').frameLocator('#active-frame'),
    /** Repeats an action until it works: VS Code drops input while it is still laying out or loading. */
    retry: async (action) => {
      for (let left = 20; ; left--) {
        page.setDefaultTimeout(8000);
        try {
          return await action();
        } catch (failure) {
          if (left === 0) throw failure;
          await page.keyboard.press('Escape');
          await page.mouse.move(0, 0);
        } finally {
          page.setDefaultTimeout(120_000);
        }
      }
    },
  };
}
