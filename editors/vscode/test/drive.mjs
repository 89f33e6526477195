// Run by `go test ./editors/...`, in a committed copy of testdata/example with two TypeScript files and a guide in each doc format added.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { runSteps } from './steps.mjs';
import { openWindow } from './window.mjs';

const [prefix, browserPath, vsix] = process.argv.slice(2);
const change = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
const w = await openWindow({ prefix, browserPath, vsix, home: process.env.HOME, folder: process.cwd(), file: 'docs/billing.md' });
const { page, see, retry } = w;
const lens = '.codelens-decoration a';

/** A doc has its finding, a hover, and a lens that opens the commits to a section's code. */
async function readGuide(file) {
  await w.open(file);
  await see('.squiggly-warning');
  await retry(async () => {
    await w.hover('export.py');
    await see('.monaco-hover:not(.hidden)', /Used by: nightly\.py/);
  });
  await page.keyboard.press('Escape');
  await retry(async () => {
    await page.locator(lens, { hasText: /1\scommit\sto\sits\scode/ }).click();
    await see('.view-line', file);
  });
  await see('.view-line', /Export\sthe\sorders/);
  const drift = page.locator('.tab', { hasText: 'Since this was written' });
  await drift.click({ button: 'middle' });
  await drift.waitFor({ state: 'detached' });
}

const steps = {
  async 'a lens opens the peek view'() {
    await see(lens, /1\sdependent\s·\s1\stransitive/);
    await retry(async () => {
      await page.locator(lens).first().click();
      await see('.reference-zone-widget', 'orders.py');
    });
    await page.keyboard.press('Escape');
    await page.locator('.reference-zone-widget').waitFor({ state: 'detached' });
  },
  'a hover shows the blast radius': () => retry(async () => {
    await w.hover('refunds.py');
    await see('.monaco-hover:not(.hidden)', /1 direct dependent.*Used by: orders\.py/s);
  }),
  async 'the side view lists dependents'() {
    await page.locator('.activitybar .action-label[aria-label^=archls]').click();
    await see('.sidebar .monaco-list-row', 'checkout');
  },
  async 'a change on disk gives a squiggle and a count'() {
    change('shop/billing/refunds.py', 'cents: int', 'cents: int, reason: str');
    await see('.squiggly-warning');
    await see('.statusbar-item', '1 stale doc');
    await see(lens, /1\sstale\sdoc/);
  },
  async 'a review shows the change in the diff editor'() {
    await retry(async () => {
      await w.click('refund()');
      await page.keyboard.press('Control+.');
      await see('.action-widget .monaco-list-row.focused', 'Mark as reviewed');
    });
    await page.keyboard.press('Enter');
    await see('.monaco-diff-editor .modified', /reason:\sstr/);
    assert(!existsSync('.archls'));
    await page.locator('.statusbar-item', { hasText: 'Mark as Reviewed' }).click();
    await page.locator('.squiggly-warning').waitFor({ state: 'detached' });
    assert(existsSync('.archls/reviews/docs/billing.md.review'));
  },
  async 'the impact of my changes opens a place that may break'() {
    await w.command('archls: Show Impact of My Changes');
    await w.webview().locator('.box.subject', { hasText: 'billing' }).waitFor();
    await w.webview().locator('a', { hasText: 'shop/checkout/orders.py' }).first().click();
    await see('.tab.active', 'orders.py');
    await see('.statusbar-item', 'Ln 7, Col 1');
    await page.locator('.tab', { hasText: 'Impact of My Changes' }).click({ button: 'middle' });
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
    await page.locator('.tab[data-resource-name="billing.md"]').click(); // by name, the picker offers its review too
    await see('.view-line', /how\sit\sis\skept/);
  },
  async 'a quick fix mends an anchor'() {
    change('docs/ledger.md', '## Entries', '## Entrys');
    await see('.squiggly-warning');
    await retry(async () => {
      await w.click('how it is kept');
      await page.keyboard.press('Control+.');
      await see('.action-widget .monaco-list-row.focused', 'Change to entrys');
    });
    await page.keyboard.press('Enter');
    await see('.view-line', 'ledger.md#entrys');
  },
  async 'the graph view draws boxes that can be clicked'() {
    await w.click('refunds.py');
    await w.command('archls: Show Blast Radius');
    await w.webview().locator('.box.subject', { hasText: 'refunds.py' }).waitFor();
    await w.webview().locator('path').nth(1).waitFor({ state: 'attached' });
    await w.webview().locator('.box', { hasText: 'entries.py' }).locator('a', { hasText: '◎' }).click();
    await w.webview().locator('.box.subject', { hasText: 'entries.py' }).waitFor();
    await w.webview().locator('.box', { hasText: 'orders.py' }).locator('.face').click();
    await see('.tab.active', 'orders.py');
  },
  'a Markdown doc shows how far its code has moved': () => readGuide('guides/one.md'),
  'so does one in reStructuredText': () => readGuide('guides/two.rst'),
  'so does one in AsciiDoc': () => readGuide('guides/three.adoc'),
  async 'a Compose file has its services'() {
    await w.open('compose.yaml');
    await see('.squiggly-warning');
    await see(lens, /1\sservice\sneeds\sthis/);
    await retry(async () => {
      await w.hover('./tools');
      await see('.monaco-hover:not(.hidden)', /Shipped by: exporter/);
    });
    await page.keyboard.press('Escape');
  },
  async 'a TypeScript rename still works'() {
    await w.open('web/total.ts');
    await see(lens, /1\sdependent/);
    // Until the project has loaded, TypeScript renames in the open file only.
    await retry(async () => {
      await w.click('totalCents');
      await page.keyboard.press('Shift+F12');
      await see('.reference-zone-widget', 'page.ts');
    });
    await page.keyboard.press('Escape');
    await retry(async () => {
      await w.click('totalCents');
      await page.keyboard.press('F2');
      await page.locator('input.rename-input').fill('sumCents');
    });
    await page.keyboard.press('Enter');
    await see('.view-line', 'sumCents');
    await w.open('web/page.ts');
    await see('.view-line', /import\s\{\ssumCents\s\}/);
  },
  async 'a setting applies without a restart'() {
    await see(lens, /0\sdependents/);
    w.configure({ 'archls.source.codeLens': false });
    await page.locator(lens).waitFor({ state: 'detached' });
  },
  async 'a missing server says what to do'() {
    w.configure({ 'archls.serverPath': '/nowhere/archls' });
    await see('.notification-list-item-message', /cannot run its server.*archls\.serverPath/);
  },
};

await runSteps(steps, () => page.locator('.monaco-workbench').innerText());
await w.close();
process.exit();
