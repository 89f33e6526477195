// Run by `go test ./editors/...`, beside a folder of generated graphs in each format.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
page.on('dialog', () => assert.fail('a name ran as a script'));
await page.setContent('<style>body { margin: 0 } svg { max-width: 100%; height: auto }</style><main></main>');
await page.addScriptTag({ path: fileURLToPath(new URL('../node_modules/mermaid/dist/mermaid.min.js', import.meta.url)) });

/** Draws a diagram, and returns its labels, the size of its smallest text, and how many labels stick out of their boxes. */
const measure = (source, isMermaid) => page.evaluate(async ([source, isMermaid]) => {
  const main = document.querySelector('main');
  if (isMermaid) {
    main.innerHTML = (await globalThis.mermaid.render('drawn', source)).svg;
  } else {
    main.replaceChildren(new DOMParser().parseFromString(source, 'image/svg+xml').documentElement);
  }
  const svg = main.querySelector('svg');
  const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
  const texts = [...svg.querySelectorAll('text, .nodeLabel')].filter((text) => text.textContent.trim());
  const sticksOut = (text) => text.getBBox().width > text.parentNode.querySelector('.face').getBBox().width;
  return {
    labels: [...svg.querySelectorAll('.box, .node')].map((box) => box.textContent.replace(/\s/g, '')),
    smallest: Math.min(...texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * scale)),
    overflows: [...svg.querySelectorAll('.box text')].filter(sticksOut).length,
    foreign: main.querySelectorAll('img, script, a, parsererror').length,
  };
}, [source, isMermaid]);

let smallest = Infinity;
let framed = 0;
let tangled = 0;
for (const file of readdirSync('drawn').filter((name) => /\.(svg|mermaid)$/.test(name))) {
  const drawn = await measure(readFileSync(`drawn/${file}`, 'utf8'), file.endsWith('.mermaid'));
  const data = JSON.parse(readFileSync(`drawn/${file.replace(/\w+$/, 'json')}`, 'utf8'));
  assert.deepEqual([drawn.foreign, drawn.overflows], [0, 0], file);
  if (!file.includes('overview')) {
    assert(drawn.labels.length >= data.vertices.length, file);
    continue;
  }
  for (const { name } of data.boxes) {
    assert(drawn.labels.some((label) => label.startsWith(name.replace(/\s/g, ''))), `${file} lacks the label ${name}: ${drawn.labels}`);
  }
  assert(drawn.labels.length <= 15 && data.arrows.length < 30, file);
  assert(drawn.smallest >= 11, `${file} has text of ${drawn.smallest} pixels`);
  smallest = Math.min(smallest, drawn.smallest);
  framed += data.frames.length;
  tangled += data.arrows.filter(({ against }) => against).length;
}
assert(framed > 0 && tangled > 0, 'the graphs have no nesting or no cycle');
console.log(`ok: the smallest text of an overview has ${smallest.toFixed(1)} pixels`);
await browser.close();
