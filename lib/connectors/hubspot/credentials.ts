/** A static access token, or an OAuth refresh token and the access tokens obtained with it. */
import { z } from "zod";
import type { Secrets } from "#lib/connectors/connector.ts";
import { ignoreStatuses, requestJson } from "#lib/connectors/http.ts";
import type { RequestContext } from "#lib/connectors/retry.ts";
import { FieldtrailError } from "#lib/errors.ts";

const grantSchema = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  refresh_token: z.string().optional(),
  expires_in: z.number().default(1800),
});

/** The fraction of an access token's lifetime after which it is refreshed. */
const REFRESH_LIFETIME_FRACTION = 0.8;

export class Credentials {
  private readonly baseUrl: string;
  secrets: Secrets;
  private readonly saveSecrets: (secrets: Record<string, string>) => Promise<void>;
  private accessToken?: { token: string; refreshAt: number };
  private pendingRefresh?: Promise<string>;

  constructor(
    baseUrl: string,
    secrets: Secrets,
    saveSecrets: (secrets: Record<string, string>) => Promise<void>,
  ) {
    this.baseUrl = baseUrl;
    this.secrets = secrets;
    this.saveSecrets = saveSecrets;
  }

  get canRefresh(): boolean {
    return this.secrets.token === undefined;
  }

  /** Returns an access token other than `rejectedToken`. Concurrent callers share one refresh request. */
  async getAccessToken(context: RequestContext, rejectedToken?: string): Promise<string> {
    const { secrets, accessToken } = this;
    if (secrets.token) return secrets.token;
    if (accessToken && accessToken.token !== rejectedToken && performance.now() < accessToken.refreshAt)
      return accessToken.token;
    this.pendingRefresh ??= this.refreshAccessToken(context).finally(() => {
      this.pendingRefresh = undefined;
    });
    return this.pendingRefresh;
  }

  private async refreshAccessToken(context: RequestContext): Promise<string> {
    const { clientId = "", clientSecret = "", refreshToken = "" } = this.secrets;
    const form = new URLSearchParams({
      grant_type: "refresh_token",
      client_id: clientId,
      client_secret: clientSecret,
      refresh_token: refreshToken,
    });
    const response = await requestJson(new URL("/oauth/2026-09/token", this.baseUrl), {
      ...context,
      service: "HubSpot",
      form,
    }).catch(ignoreStatuses(400, 401, 403));
    const grant = grantSchema.safeParse(response).data;
    if (!grant) {
      throw new FieldtrailError(
        "source",
        "HubSpot rejected the OAuth credentials. The app may have been uninstalled: authorize it again, and replace the credentials in the source's settings.",
      );
    }
    if (grant.refresh_token && grant.refresh_token !== refreshToken) {
      this.secrets = { ...this.secrets, refreshToken: grant.refresh_token };
      await this.saveSecrets(this.secrets);
    }
    const refreshAt = performance.now() + grant.expires_in * 1000 * REFRESH_LIFETIME_FRACTION;
    this.accessToken = { token: grant.access_token, refreshAt };
    return grant.access_token;
  }
}
