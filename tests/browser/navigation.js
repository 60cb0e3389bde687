// Leaves a page that a click, a form or a script has opened.
//
// A page's text can be seen before it has finished loading. If that load ends just after a test
// has asked for the next page, Firefox takes it for the end of the new navigation, and gives the
// real one another ID. Playwright then reports that the navigation was interrupted. So these
// functions let the old page finish first.

/** Opens this address, and returns the response. */
export async function visit(page, url) {
  await page.waitForLoadState();
  return page.goto(url);
}

/** Reloads the page. */
export async function reload(page) {
  await page.waitForLoadState();
  await page.reload();
}
