/** Runs named steps in order, until one fails. describe gives what is on the screen then. */
export async function runSteps(steps, describe) {
  for (const [name, step] of Object.entries(steps)) {
    try {
      const begun = Date.now();
      await step();
      console.log(`ok: ${name} (${Math.round((Date.now() - begun) / 1000)} s)`);
    } catch (failure) {
      console.log(`failed: ${name}`, failure, await describe());
      process.exitCode = 1;
      break;
    }
  }
}
