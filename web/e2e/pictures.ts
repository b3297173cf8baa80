// Draws the home screen's icons and the link preview into public/, from the artwork that the page uses.
import { readFileSync } from "node:fs";
import { DESKTOP, expect, test } from "./rig";

test("the icons", async ({ page }) => {
  // A launcher may cut the icon to a circle, so the hat keeps a margin.
  const icon = readFileSync("public/icon.svg", "utf8");
  await page.setContent(`<body style="margin: 0; padding: 14vw; background: #3b1d7c; line-height: 0">${icon}`);
  for (const side of [192, 512]) {
    await page.setViewportSize({ width: side, height: side });
    await page.screenshot({ path: `public/icon-${side}.png` });
  }
});

test("the link preview", async ({ server, device }) => {
  await server.start();
  const page = await device({
    ...DESKTOP,
    viewport: { width: 1200, height: 630 },
    colorScheme: "dark",
    bypassCSP: true,
  });
  await page.goto(server.url);
  await expect(page.getByLabel("Your name")).toBeVisible();
  await page.addStyleTag({
    content: `.start > :not(.hero), .hero p { display: none }
      .start:not(.splash) { grid-template-columns: 1fr }
      .hero { --card: 11rem } .hero h1 { font-size: 7.5rem }`,
  });
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path: "public/preview.jpg", quality: 80 });
});
