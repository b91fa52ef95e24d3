import { expect, PEOPLE, test } from './ui-support.ts';

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 360],
] as const) {
  test(`every screen passes axe and fits, ${colorScheme} at ${width} px`, async ({ ui, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 740 });
    const check = async (ready: ReturnType<typeof ui.button>) => {
      await expect(ready).toBeVisible();
      await ui.expectAccessible();
      expect(await page.locator('.main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
    };
    await check(ui.button('Choose files'));
    await ui.load('people.csv', `${PEOPLE}Alan,\n`);
    await ui.cells.first().click();
    await page.getByText('Stats').click();
    await check(ui.button('Copy'));
    await ui.run('SELECT nothing FROM people');
    await check(ui.alert);
    await ui.run('EXPLAIN PLAN FOR SELECT name FROM people');
    await check(page.getByRole('region', { name: 'Query plan' }));
    if (width < 760) await ui.button('Tables').click();
    await check(ui.button('Manage people'));
    await ui.button('Manage people').click();
    await ui.write('{', 'Schema JSON');
    await check(ui.button(/line 1/));
    await ui.button('Segments').click();
    await check(page.getByRole('table'));
    await ui.drop({ 'people.csv': PEOPLE });
    await check(page.getByRole('dialog'));
    await ui.button('Cancel').click();
    if (width < 760) await ui.button('Tables').click();
    await ui.button('New table').click();
    await check(ui.editor('Table config JSON'));
  });
}

test('the keyboard alone gets from the first screen to a value', async ({ ui, page }) => {
  const tabTo = async (target: ReturnType<typeof ui.button>) => {
    await expect(target).toBeVisible();
    for (let step = 0; step < 10 && !(await target.evaluate((element) => element.matches(':focus'))); step++) {
      await page.keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
  };
  await tabTo(ui.button('Try sample data'));
  await page.keyboard.press('Enter');
  await expect(ui.cells.first()).toBeVisible();
  await tabTo(ui.editor());
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('SELECT MIN(sale_id), MAX(sale_id) FROM wine_sales');
  await page.keyboard.press('Control+Enter');
  await expect(ui.cells).toHaveCount(2);
  await tabTo(ui.grid);
  await page.keyboard.press('End');
  await expect(page.getByRole('region', { name: 'Value' })).toHaveText('250000');
});
