import AxeBuilder from '@axe-core/playwright';

/** A theme changes only colours, so no other rule can judge the two differently. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** What axe finds in the dark theme and in the light one. */
export async function findViolations(page, within = 'html') {
  const violations = [];
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    // Otherwise axe opens a tab for each run, which only frames need.
    const axe = new AxeBuilder({ page }).setLegacyMode().include(within);
    if (colorScheme === 'dark') axe.withRules(COLOUR_RULES);
    for (const { id, impact, nodes } of (await axe.analyze()).violations)
      violations.push({ colorScheme, id, impact, html: nodes[0].html, cause: nodes[0].failureSummary });
  }
  return violations;
}
