import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

/** A person at the studio, who has only the mouse and the keyboard. `errors` gathers whatever the page throws. */
export async function designerAt(page, url) {
  const errors = [];
  page.on('pageerror', ({ stack }) => errors.push(stack));
  page.on('dialog', (dialog) => dialog.accept());
  page.setDefaultTimeout(60_000);
  if (url) await page.goto(url);
  const timeline = page.locator('#timeline');
  await timeline.waitFor();
  const self = {
    page,
    errors,
    timeline,
    async keys(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** Types into whatever has the focus, and goes back to the timeline. */
    async enter(text) {
      await page.keyboard.type(text);
      await self.keys('Enter', 'Escape');
    },
    async goTo(time) {
      await self.keys('g');
      await page.keyboard.type(time);
      await self.keys('Enter');
    },
    field: (name) => page.locator(`#field-${name}`),
    async fill(name, text) {
      await self.field(name).fill(text);
      await self.keys('Enter', 'Escape');
    },
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    text: (id) => page.locator(`.twopop-studio #${id}`).textContent(),
    time: () => page.locator('.twopop-studio #time').inputValue(),
    status: () => page.locator('.twopop-studio').getByRole('status').textContent(),
    alerts: () => page.getByRole('alert').allTextContents(),
    header: (label) => page.locator('.header', { has: page.getByTitle(label, { exact: true }) }),

    /** Waits until the timeline has a length in seconds, as it does once its files have loaded. */
    untilLength: (seconds) => timeline.and(page.locator(`[data-duration="${seconds}"]`)).waitFor(),
    /** Goes to the end, and gives the clock's text. */
    endTime: async () => (await self.press('To the end'), self.time()),

    /** The place on the page of a story time, in a lane or else on the ruler. */
    async at(time, lane, share = 0.5) {
      const [origin, scale] = await timeline.evaluate(({ dataset }) => [Number(dataset.origin), Number(dataset.scale)]);
      const box = await timeline.boundingBox();
      const row = lane ? await self.header(lane).boundingBox() : { y: box.y, height: 36 };
      return { x: box.x + origin + time * scale, y: row.y + row.height * share };
    },
    async click(place, options) {
      const { x, y } = await place;
      await page.mouse.click(x, y, options);
    },
    /** `meanwhile` is called before the button is let go. */
    async drag(from, to, meanwhile) {
      const [start, end] = [await from, await to];
      await page.mouse.move(start.x, start.y);
      await page.mouse.down();
      await page.mouse.move(end.x, end.y, { steps: 4 });
      await meanwhile?.();
      await page.mouse.up();
    },

    /** Each is a path, or a name and its content. */
    async drop(files, place) {
      const given = files.map((file) => (typeof file === 'string' ? [basename(file), readFileSync(file)] : file));
      const dataTransfer = await page.evaluateHandle(
        (each) => {
          const transfer = new DataTransfer();
          for (const [name, base64] of each)
            transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
          return transfer;
        },
        given.map(([name, content]) => [name, Buffer.from(content).toString('base64')]),
      );
      const { x = 0, y = 0 } = (await place) ?? {};
      await timeline.dispatchEvent('drop', { dataTransfer, clientX: x, clientY: y });
      await page.getByRole('status').filter({ hasNotText: 'Reading' }).waitFor({ state: 'attached' });
    },
    async save() {
      await self.keys('Control+s');
      await page.locator('#saved', { hasText: /^Saved$/ }).waitFor();
    },
  };
  return self;
}
