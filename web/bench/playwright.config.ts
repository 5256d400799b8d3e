import journeys from "../playwright.config";

export default { ...journeys, testDir: ".", outputDir: "../test-results" };
