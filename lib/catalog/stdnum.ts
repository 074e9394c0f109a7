/** `stdnum` is CommonJS, so a dynamic import of it has no named exports in the CLI bundle. Import this module instead. */
export { stdnum } from "stdnum";
