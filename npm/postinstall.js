// Nothing that goes wrong here may fail `npm install`.
try {
  require("./lib/plugin.js").install();
} catch (error) {
  console.warn(
    `@sl-testing/ac-pulumi: the Pulumi plugin is not installed yet: ${/** @type {Error} */ (error).message}`,
  );
  console.warn("To install it later, run: npx --no-install ac-pulumi-install");
}
