// Loads the page again when the workspace has changed, and says so when archls has gone.
const { version } = document.currentScript.dataset;
const gone = Object.assign(document.createElement('p'), { className: 'lead high', textContent: 'archls web has stopped, so this page no longer follows the disk.' });

async function look() {
  try {
    const answer = await fetch('version');
    if (!answer.ok) throw new Error(answer.statusText);
    gone.remove();
    if (await answer.text() !== version && document.activeElement.tagName !== 'INPUT') {
      location.reload();
      return;
    }
  } catch {
    document.body.prepend(gone);
  }
  // A hidden tab gets no frames, and so rests.
  setTimeout(() => requestAnimationFrame(look), 1000);
}

look();
