// Run by `go test ./editors/...`, in a committed copy of first-run.txtar. The window opens with no editor.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runSteps } from './steps.mjs';
import { openWindow } from './window.mjs';

const [prefix, browserPath, vsix] = process.argv.slice(2);
const home = process.env.HOME;
const change = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
const w = await openWindow({ prefix, browserPath, vsix, home, folder: process.cwd(), settings: { 'explorer.compactFolders': false } });
const { page, see, retry } = w;
const lens = (title) => page.locator('.editor-group-container.active .codelens-decoration a', { hasText: title }).first();
const inExplorer = (name) => page.locator('.explorer-folders-view .monaco-list-row', { has: page.getByText(name, { exact: true }) });
const box = (name) => w.webview().locator('.box', { hasText: name }).first();
const closeAll = () => w.command('View: Close All Editors');
const seeLine = async (file, line) => {
  await see('.tab.active', file);
  await see('.statusbar-item', `Ln ${line}, Col`);
};
const clickInHover = (words, link) => retry(async () => {
  await w.hover(words);
  await page.locator('.monaco-hover:not(.hidden) a', { hasText: link }).first().click();
});

await runSteps({
  async 'with no editor open, docs follow a folder that is renamed'() {
    await see('.statusbar-item', /^\s*archls$/);
    await inExplorer('src').click();
    await inExplorer('storage').click();
    await page.keyboard.press('F2');
    await page.locator('.explorer-folders-view input').fill('store');
    await page.keyboard.press('Enter');
    await page.locator('.monaco-dialog-box .monaco-button', { hasText: /^OK$/ }).click();
    await inExplorer('store').waitFor();
    await w.open('docs/guide.md');
    await see('.view-line', /├──\sstore\//);
    await see('.view-line', /in\s`store\/`,.*`store\/shelf\.ts`/);
    await w.command('File: Save All');
  },
  async 'a name in a hover opens the line of its use, and the rest have a page'() {
    await clickInHover('src/core/money.ts', 'page1.ts');
    await seeLine('page1.ts', 2);
    await clickInHover('core/money', 'guide.md');
    await seeLine('guide.md', 3);
    await clickInHover('src/core/money.ts', /^\+\d+$/);
    await box('page2.ts').locator('.face').click();
    await seeLine('page2.ts', 2);
    await page.locator('.tab', { hasText: 'Blast radius of' }).click();
    await box(/4 more/).click();
    await w.webview().locator('body').evaluate(() => new Promise((scrolled) => setInterval(() => scrollY > 0 && scrolled(), 50)));
    await closeAll();
  },
  async 'the Explorer shows the blast radius of the file, wherever the cursor is'() {
    await w.open('src/store/shelf.ts');
    await w.click('core/money');
    await inExplorer('shelf.ts').click({ button: 'right' });
    await page.locator('.monaco-menu .action-item', { hasText: 'Show Blast Radius' }).click({ delay: 300 });
    await w.webview().locator('.box.subject', { hasText: 'shelf.ts' }).waitFor();
    await closeAll();
  },
  async 'the map opens a part, and goes back'() {
    await w.command('archls: Show Map');
    await box('store').locator('.face').click();
    await w.webview().locator('h1', { hasText: 'Map of src/store' }).waitFor();
    await w.command('archls: Go Back');
    await box('core').waitFor();
    await closeAll();
  },
  async "a requirement's lens opens each of its tests"() {
    await w.open('srs/SRS001.yml');
    await retry(async () => {
      await lens(/2\stests/).click();
      await see('.reference-zone-widget', /Locations\s\(2\)/);
    });
    await closeAll();
  },
  async 'a model is created, and its lens names each dependent'() {
    await w.command('archls: Create a Model');
    await see('.tab.active', 'archls.yml');
    await retry(async () => {
      await lens(/2\sdependents/).click();
      await see('.reference-zone-widget', 'shelf.ts');
      await see('.reference-zone-widget', 'page1.ts');
    });
    await closeAll();
  },
  async 'a stale doc in a lens opens the doc'() {
    change('archls.yml', '    source: src/store/\n', '    source: src/store/\n    docs: docs/guide.md\n');
    execFileSync(bundledServer(), ['review', 'docs/guide.md']);
    // With no history behind it, a review shows the declarations as it stored them.
    change('src/store/shelf.ts', 'width: number', 'width: string');
    await w.open('src/store/shelf.ts');
    await retry(async () => {
      await lens(/1\sstale\sdoc/).click();
      await seeLine('guide.md', 5);
    });
  },
  async 'a review waits for its reader, and gives each member a line'() {
    await w.command('archls: Review This Doc');
    await see('.monaco-diff-editor .modified .view-line', /^\s+width:\sstring;?$/);
    await page.waitForTimeout(20_000); // longer than a notification stays
    await page.locator('.statusbar-item', { hasText: 'Mark as Reviewed' }).click();
    await page.locator('.monaco-diff-editor').waitFor({ state: 'detached' });
    await see('.statusbar-item', /^\s*archls$/);
  },
  async 'a diagram is inserted'() {
    await w.open('docs/guide.md');
    await page.keyboard.press('Control+End');
    await w.command('archls: Insert a Diagram');
    await see('.view-line', 'archls:diagram');
    await w.command('File: Save All');
  },
  async 'the side view does not outlive its file'() {
    await page.locator('.activitybar .action-label[aria-label^=archls]').click();
    await see('.sidebar .monaco-list-row', 'Dependents');
    await closeAll();
    await see('.sidebar .welcome-view', 'Open a file');
  },
  async 'the walk-through has its pictures'() {
    await w.command('Welcome: Open Walkthrough');
    await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Get Started with archls' }).click();
    await page.waitForFunction(() => document.querySelector('.getting-started-media img')?.naturalWidth > 0);
    await closeAll();
  },
  async 'a server that ends is started again, and one that cannot be is no longer spoken for'() {
    const program = bundledServer();
    const running = () => Number(execFileSync('pgrep', ['--newest', '--full', `^${program} serve`]));
    const first = running();
    process.kill(first, 'SIGKILL');
    await retry(async () => {
      await page.waitForTimeout(500);
      assert.notEqual(running(), first);
      await see('.statusbar-item', /^\s*archls$/);
    });
    renameSync(program, `${program}.away`);
    writeFileSync(program, '#!/bin/sh\n[ "$1" = --version ]\n', { mode: 0o755 });
    process.kill(running(), 'SIGKILL');
    await page.locator('.statusbar-item', { hasText: 'archls: not running' }).click();
    await see('.quick-input-list .monaco-list-row', 'Show Log');
    assert.equal(await page.locator('.notification-list-item .codicon-error').count(), 0);
    renameSync(`${program}.away`, program);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Restart Server' }).click();
    await see('.statusbar-item', /^\s*archls$/);
  },
}, () => page.locator('.monaco-workbench').innerText());
await w.close();
process.exit();

function bundledServer() {
  const extensions = join(home, 'extensions');
  return join(extensions, readdirSync(extensions).find((name) => name.startsWith('archls.')), 'bin', 'archls');
}
