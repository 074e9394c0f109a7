import { getClientAddress } from "#app/_server/sign-in.ts";
import { handleApiRequest } from "#lib/api/handle-request.ts";
import { getServedApp } from "#lib/server/served-app.ts";

async function handleRequest(request: Request): Promise<Response> {
  return handleApiRequest(getServedApp(), request, await getClientAddress());
}

export {
  handleRequest as GET,
  handleRequest as POST,
  handleRequest as PUT,
  handleRequest as PATCH,
  handleRequest as DELETE,
};
