import { execFileSync } from "node:child_process";

/** Returns a private key and a self-signed certificate for 127.0.0.1, in PEM. */
export function createCertificate() {
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 ${subject} -keyout -`;
  const [key, cert] = execFileSync("openssl", request.split(" "), { encoding: "utf8", stdio: "pipe" }).split(
    /(?=-----BEGIN CERT)/,
  );
  return { key, cert };
}
