// `fieldtrail`, in a checkout: first installs and builds whatever the command needs.
const ensure = require("./ensure.cjs");

ensure.packages();
ensure.cli();
if (process.argv[2] === "serve" && !process.argv.includes("--dev")) ensure.dashboard();
// npm runs scripts in the package directory, but path arguments are relative to the caller's.
process.chdir(process.env.INIT_CWD ?? ".");
require("../bin/fieldtrail.cjs");
