// Run by `go test ./editors/...`, in first-run.txtar with hostile names added, one commit after the tag "first".
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { runSteps } from './steps.mjs';

const server = spawn('archls', ['web']);
process.on('exit', () => server.kill());
const address = String((await once(server.stdout, 'data'))[0]).trim();
const { origin, pathname } = new URL(address);

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
const faults = [];
page.on('dialog', (dialog) => faults.push('a name ran as a script') && dialog.dismiss());
page.on('request', (made) => /^(file|data):/.test(made.url()) || made.url().startsWith(address) || faults.push(`it loaded ${made.url()}`));
const see = (selector, text) => page.locator(selector, { hasText: text }).locator('visible=true').first().waitFor();
const box = (name) => page.locator('.box', { has: page.locator('.label', { hasText: name }) }).locator('visible=true').first();
const ask = async (path, options) => {
  const [answer] = await once(request(origin, { path, ...options }).end(), 'response');
  return [answer.statusCode, Buffer.concat(await answer.toArray()).toString()];
};
const openReport = async (...args) => {
  execFileSync('archls', [...args, '--out', '../report.html'], { stdio: 'pipe' });
  await page.goto('about:blank');
  await page.goto(pathToFileURL(resolve('../report.html')).href);
};

await runSteps({
  async 'it answers only a reader with the token, on its own host'() {
    assert.equal((await ask(pathname))[0], 200);
    for (const [path, options] of [
      ['/'], ['/WRONG/'], [`${pathname.slice(0, -2)}/`], ['/follow.js'],
      [pathname, { headers: { host: 'example.com' } }], [pathname, { headers: { host: '127.0.0.1.example.com' } }],
      [pathname, { headers: { origin: 'http://example.com' } }], [pathname, { headers: { origin: 'null' } }],
    ]) {
      const [status, body] = await ask(path, options);
      assert(status === 403 && !body.includes(pathname), `${path} ${JSON.stringify(options)} gave ${status}`);
    }
    assert.equal((await ask(pathname, { method: 'POST' }))[0], 405);
    writeFileSync('../secret', 'hidden words');
    for (const path of ['../secret', resolve('../secret'), '.git/config']) {
      assert.equal((await ask(`${pathname}file?path=${encodeURIComponent(path)}`))[0], 404, path);
    }
    assert.equal((await ask(`${pathname}impact?base=--output=../made`))[0], 404);
    assert(!readdirSync('..').includes('made'));
  },
  async 'a click opens a part, a blast radius, and the line of a use'() {
    await page.goto(`${address}map?target=/src`);
    await box('storage').locator('.face').click();
    await see('h1', 'Map of src/storage');
    await page.locator('.trail a', { hasText: 'src' }).click();
    await page.goto(`${address}radius?target=/src/storage/index.ts`);
    await box('shelf.ts').locator('a', { hasText: '◎' }).click();
    await box('money.ts').locator('a', { hasText: '◎' }).click();
    await see('h1', 'Blast radius of src/core/money.ts');
    await box(/^\d+ more$/).click();
    await page.locator('a', { hasText: 'src/ui/page9.ts' }).click();
    await see('li:target', "import { round } from '../core/money'");
  },
  async 'hostile names stay text, and can be followed'() {
    for (const name of readdirSync('odd')) {
      await page.goto(`${address}map?target=/odd`);
      await page.locator('td a').getByText(`odd/${name}`, { exact: true }).click();
      assert.equal(await page.locator('h1').textContent(), `Blast radius of odd/${name}`);
      assert.equal(await page.locator('img').count(), 0);
    }
  },
  async 'it follows the disk, and leads to a stale doc'() {
    await page.goto(`${address}map?target=/src`);
    mkdirSync('src/mail');
    writeFileSync('src/mail/send.ts', "import '../core/money';\n");
    await box('mail').waitFor();
    rmSync('src/storage/shelf.ts');
    await box('storage').locator('a', { hasText: '●' }).click();
    await page.locator('a', { hasText: 'docs/guide.md:5' }).first().click();
    await see('li:target', 'Tools lie in');
    execFileSync('git', ['checkout', '--quiet', '.']);
    rmSync('src/mail', { recursive: true });
  },
  async 'the picker gives the impact and the suspects since a base'() {
    await page.locator('nav a', { hasText: 'Impact' }).click();
    await page.locator('option[value=first]').waitFor({ state: 'attached' });
    await page.locator('input').fill('first');
    await page.keyboard.press('Enter');
    await see('h1', 'since first');
    await see('summary', 'May break');
    await page.goto(`${address}suspects?base=first`);
    await see('li code', 'export function round(cents: number)');
    await page.goto(`${address}suspects?base=nowhere`);
    await see('.lead', 'nowhere');
  },
  async 'a page says when its server has gone'() {
    await page.goto(address);
    server.kill('SIGINT');
    assert.equal((await once(server, 'exit'))[0], 0);
    await see('.lead', 'has stopped');
  },
  async 'the map works as one file'() {
    await openReport('web');
    await page.locator('td a').getByText('src/core', { exact: true }).locator('visible=true').click();
    await see('h1', 'Blast radius of src/core');
    assert.equal(await page.locator('h1:visible').count(), 1);
    assert.equal(await page.locator('script').count(), 0);
  },
  async 'a report starts with its subject and what may break, and prints everything'() {
    await openReport('affected', '--base', 'first', '--head', 'HEAD');
    await see('h1', 'Round <script>alert(1)</script> up');
    assert.match(await page.locator('summary').first().textContent(), /^May break/);
    assert.equal(await page.locator('.box').count(), await page.locator('.arrow').count() + 1);
    const hidden = () => page.$$eval('td, li', (all) => all.filter((element) => !element.checkVisibility()).length);
    assert(await hidden() > 0);
    await page.emulateMedia({ media: 'print' });
    assert.equal(await hidden(), 0);
    await page.emulateMedia({ media: 'screen' });
    await box('src/storage/').click();
    await see('td', '9 direct');
  },
  async 'a matrix has a legend, and fits a narrow screen'() {
    await page.setViewportSize({ width: 360, height: 700 });
    await openReport('matrix');
    await see('.legend', 'or none has run');
    await see('tr', /The desk lends a tool.*Partial/s);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  'nothing ran, and nothing was loaded from elsewhere': () => assert.deepEqual(faults, []),
}, () => page.locator('body').innerText());
await browser.close();
process.exit();
