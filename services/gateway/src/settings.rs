//! The gateway's variables.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use plumbline_runtime::settings::LimitOrZero;
use plumbline_runtime::{Secret, settings};
use reqwest::Url;

settings! {
    /// [`crate::Config`] checks that they fit together.
    pub struct Settings {
        /// The address on which it serves HTTP, gRPC, MCP and the page.
        pub(crate) listen: SocketAddr = "PLUMBLINE_LISTEN" or "127.0.0.1:7480",
        /// The address at which browsers and MCP clients reach it, with no path.
        pub(crate) public_url: Option<Url> = "PLUMBLINE_PUBLIC_URL",
        /// How long a question may take, up to a day.
        pub(crate) deadline: Duration = "PLUMBLINE_DEADLINE_SECONDS" or "180",
        /// How long an [investigation](../how-to/investigations.md) may take, up to a day. It never
        /// has less time than another question.
        pub(crate) investigation_time: Duration = "PLUMBLINE_INVESTIGATION_SECONDS" or "900",
        /// The most unanswered questions for each domain. More are
        /// [refused](../design/faults.md#overload).
        pub(crate) max_waiting_questions: usize = "PLUMBLINE_MAX_WAITING_QUESTIONS" or "2000",
        /// The same limit for direct queries.
        pub(crate) max_waiting_queries: usize = "PLUMBLINE_MAX_WAITING_QUERIES" or "1000",
        /// The most open [connections](../how-to/identity.md#connections).
        pub(crate) max_connections: usize = "PLUMBLINE_MAX_CONNECTIONS" or "4096",
        /// How long a connection may be idle, up to a day. Behind a load balancer, set it above the
        /// balancer's own idle time-out.
        pub(crate) idle: Duration = "PLUMBLINE_IDLE_SECONDS" or "30",
        /// The most questions, queries, replays and exports for each caller in one clock minute. 0
        /// means no limit.
        pub(crate) rate_per_minute: LimitOrZero<u32> = "PLUMBLINE_RATE_PER_MINUTE" or "0",
        /// The most model tokens for each caller in one UTC day. 0 means no limit.
        pub(crate) daily_tokens: LimitOrZero<u64> = "PLUMBLINE_DAILY_TOKENS" or "0",
        /// [Each caller's share](stored-data.md#each-callers-share) of the space for answers. The
        /// default is as much as is free.
        pub(crate) caller_bytes: Option<u64> = "PLUMBLINE_CALLER_BYTES",
        /// An admin's key.
        pub(crate) admin_token: Option<Secret> = "AGENT_API_TOKEN",
        /// The [callers' keys](identity.md), each with its user, groups and role.
        pub(crate) api_keys: Option<Secret> = "PLUMBLINE_API_KEYS",
        /// The surgeon's key. Give the surgeon the same value.
        pub(crate) surgeon_token: Option<Secret> = "PLUMBLINE_SURGEON_TOKEN",
        /// With `authenticated`, the gateway won't start unless it has keys or an OIDC provider.
        pub(crate) access: String = "CHM_FEATURE_AGENT_ACCESS" or "public",
        /// Lets it listen beyond loopback with no keys and no provider. Every caller is then an
        /// admin.
        pub(crate) allow_unauthenticated: bool = "PLUMBLINE_ALLOW_UNAUTHENTICATED" or "false",
        pub(crate) oidc: OidcSettings,
        /// Keeps conversations on the server instead of in the browser.
        pub(crate) keeps_history: bool = "AGENT_CONVERSATION_PERSISTENCE" or "false",
        /// The [store](../how-to/identity.md#history) in which they are kept.
        pub(crate) history_store: String = "AGENT_CONVERSATION_STORE" or "auto",
        /// The folder of the `local` store.
        pub(crate) history_dir: PathBuf = "PLUMBLINE_HISTORY_DIR" or "history",
        /// The Cloudflare account of the `d1` store.
        pub(crate) d1_account: Option<String> = "PLUMBLINE_D1_ACCOUNT_ID",
        /// The id of its database.
        pub(crate) d1_database: Option<String> = "PLUMBLINE_D1_DATABASE_ID",
        /// An API token that may write to D1.
        pub(crate) d1_token: Option<Secret> = "PLUMBLINE_D1_TOKEN",
        /// The address of Cloudflare's API.
        pub(crate) d1_url: Url = "PLUMBLINE_D1_URL" or "https://api.cloudflare.com/client/v4",
        /// The address of the `durable-object` store's Worker.
        pub(crate) worker_url: Option<Url> = "PLUMBLINE_HISTORY_WORKER_URL",
        /// The secret that it shares with that Worker.
        pub(crate) worker_secret: Option<Secret> = "PLUMBLINE_HISTORY_WORKER_SECRET",
        /// An API key for the `agentstate` store.
        pub(crate) agentstate_token: Option<Secret> = "PLUMBLINE_AGENTSTATE_TOKEN",
        /// The address of AgentState's API.
        pub(crate) agentstate_url: Url = "PLUMBLINE_AGENTSTATE_URL" or "https://agentstate.app/api",
        /// The [webhooks](../how-to/saved-questions.md#webhooks) to which saved questions may post.
        pub(crate) webhooks: Option<Secret> = "PLUMBLINE_WEBHOOKS",
        /// The least time that a saved question's schedule may leave between runs.
        pub(crate) saved_min_gap: Duration = "PLUMBLINE_SAVED_MIN_SECONDS" or "60",
        /// The key of the Slack service. Give that service the same value.
        pub(crate) slack_token: Option<Secret> = "PLUMBLINE_SLACK_TOKEN",
        /// The [Slack](../how-to/slack.md) channels and members that may ask, with their rights.
        pub(crate) slack_channels: Option<Secret> = "PLUMBLINE_SLACK_CHANNELS",
    }
}

settings! {
    /// The OpenID Connect provider, and sign-in on the page.
    pub struct OidcSettings {
        /// The [OpenID Connect provider](identity.md), exactly as its tokens name it.
        pub(crate) issuer: Option<String> = "PLUMBLINE_OIDC_ISSUER",
        /// The audiences that a bearer token may have, comma-separated. The default is the client
        /// id.
        pub(crate) audiences: Vec<String> = "PLUMBLINE_OIDC_AUDIENCE",
        /// The accepted signature algorithms. You can also list `RS384`, `RS512`, `PS256`, `ES384`
        /// and `EdDSA`.
        pub(crate) algorithms: String = "PLUMBLINE_OIDC_ALGORITHMS" or "RS256,ES256",
        /// The claim that names the user.
        pub(crate) user_claim: String = "PLUMBLINE_OIDC_USER_CLAIM" or "sub",
        /// The claim that lists the groups. It can be a path, such as `realm_access.roles`.
        pub(crate) groups_claim: String = "PLUMBLINE_OIDC_GROUPS_CLAIM" or "groups",
        /// The groups whose members are owners.
        pub(crate) owner_groups: Vec<String> = "PLUMBLINE_OIDC_OWNER_GROUPS",
        /// The groups whose members are admins.
        pub(crate) admin_groups: Vec<String> = "PLUMBLINE_OIDC_ADMIN_GROUPS",
        /// [Admits](../how-to/identity.md#who-is-admitted) accounts at these domains, or with these
        /// email addresses.
        pub(crate) allowed_domains: Vec<String> = "PLUMBLINE_OIDC_ALLOWED_DOMAINS",
        /// Admits accounts whose `tid` claim is one of these.
        pub(crate) allowed_tenants: Vec<String> = "PLUMBLINE_OIDC_ALLOWED_TENANTS",
        /// Admits the members of these groups.
        pub(crate) allowed_groups: Vec<String> = "PLUMBLINE_OIDC_ALLOWED_GROUPS",
        /// Turns on sign-in on the page, as this client of the provider.
        pub(crate) client_id: Option<String> = "PLUMBLINE_OIDC_CLIENT_ID",
        /// That client's secret.
        pub(crate) client_secret: Option<Secret> = "PLUMBLINE_OIDC_CLIENT_SECRET",
        /// The scopes that sign-in on the page requests.
        pub(crate) scopes: String = "PLUMBLINE_OIDC_SCOPES" or "openid profile email",
        /// The scopes that [MCP clients](../how-to/mcp.md#sign-in-with-oauth) are told to request,
        /// separated by spaces.
        pub(crate) mcp_scopes: Option<String> = "PLUMBLINE_OIDC_MCP_SCOPES",
        /// At least 32 random characters, the same on every replica. They encrypt the session
        /// cookie.
        pub(crate) session_secret: Option<Secret> = "PLUMBLINE_SESSION_SECRET",
        /// How long a session lasts, up to 30 days.
        pub(crate) session_time: Duration = "PLUMBLINE_SESSION_SECONDS" or "28800",
    }
}
