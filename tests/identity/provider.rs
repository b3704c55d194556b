//! A scripted provider in the shape of Entra ID's issuer for all organisations: discovery, keys, the
//! code flow with PKCE, and Microsoft Graph for a user with too many groups for a token.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Redirect;
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::rand::SystemRandom;
use ring::signature::{
    ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair, RSA_PKCS1_SHA256, RsaKeyPair,
    RsaPublicKeyComponents,
};
use serde_json::{Value, json};

type Fields = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Provider {
    pub issuer: String,
    address: std::net::SocketAddr,
    pub key: Arc<Mutex<EcdsaKeyPair>>,
    /// The request that each code was given for.
    codes: Arc<Mutex<BTreeMap<String, Fields>>>,
}

/// ring can't make one.
static RSA: LazyLock<RsaKeyPair> = LazyLock::new(|| {
    let script = "openssl genrsa 2048 | openssl pkcs8 -topk8 -nocrypt -outform DER";
    RsaKeyPair::from_pkcs8(
        &std::process::Command::new("sh").args(["-c", script]).output().unwrap().stdout,
    )
    .unwrap()
});

pub fn sign_with_rsa(claims: &Value) -> String {
    let (signed, mut signature) = (unsigned("RS256", claims), vec![0; RSA.public().modulus_len()]);
    RSA.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature).unwrap();
    format!("{signed}.{}", BASE64.encode(signature))
}

fn unsigned(algorithm: &str, claims: &Value) -> String {
    [&json!({ "alg": algorithm, "typ": "at+jwt" }), claims]
        .map(|it| BASE64.encode(it.to_string()))
        .join(".")
}

pub fn new_key() -> EcdsaKeyPair {
    let bytes = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new()).unwrap();
    EcdsaKeyPair::from_pkcs8(&ES256, bytes.as_ref(), &SystemRandom::new()).unwrap()
}

pub fn sign(key: &EcdsaKeyPair, algorithm: &str, claims: &Value) -> String {
    let signed = unsigned(algorithm, claims);
    let signature = key.sign(&SystemRandom::new(), signed.as_bytes()).unwrap();
    format!("{signed}.{}", BASE64.encode(signature))
}

impl Provider {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let issuer = format!("http://{address}/organizations/v2.0");
        let provider =
            Self { issuer, address, key: Arc::new(new_key().into()), codes: Arc::default() };
        let app = Router::new()
            .route("/organizations/v2.0/.well-known/openid-configuration", get(discovery))
            .route("/keys", get(keys))
            .route("/authorize", get(authorize))
            .route("/token", post(token))
            .route("/v1.0/me/getMemberObjects", post(member_objects))
            .with_state(provider.clone());
        tokio::spawn(async { axum::serve(listener, app).await });
        provider
    }

    /// A valid token's claims, with these changes.
    pub fn claims(&self, changes: Value) -> Value {
        let (now, tenant) =
            (jiff::Timestamp::now().as_second(), changes["tid"].as_str().unwrap_or("ours"));
        let mut claims = json!({
            "iss": format!("http://{}/{tenant}/v2.0", self.address), "tid": tenant, "aud": "plumbline",
            "sub": "u1", "name": "Una", "iat": now, "exp": now + 3600,
        });
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        claims
    }

    pub fn token(&self, changes: Value) -> String {
        sign(&self.key.lock().unwrap(), "ES256", &self.claims(changes))
    }
}

async fn discovery(State(Provider { address, .. }): State<Provider>) -> Json<Value> {
    Json(json!({
        "issuer": format!("http://{address}/{{tenantid}}/v2.0"),
        "jwks_uri": format!("http://{address}/keys"),
        "authorization_endpoint": format!("http://{address}/authorize"),
        "token_endpoint": format!("http://{address}/token"),
        "msgraph_host": address.to_string(),
    }))
}

/// What a token holds in place of more than 200 groups.
pub fn too_many_groups() -> Value {
    json!({ "_claim_names": { "groups": "src1" }, "_claim_sources": { "src1": { "endpoint": "" } } })
}

/// `people`, after hundreds of others. The access token is the scopes that were asked for.
async fn member_objects(
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Result<Json<Value>, StatusCode> {
    if !headers["authorization"].to_str().unwrap().contains("User.Read") {
        return Err(StatusCode::FORBIDDEN);
    }
    body["securityEnabledOnly"].as_bool().ok_or(StatusCode::BAD_REQUEST)?;
    let groups = (0..400).map(|n| format!("{n:036}")).chain(["people".to_owned()]);
    Ok(Json(json!({ "value": groups.collect::<Vec<_>>() })))
}

async fn keys(State(provider): State<Provider>) -> Json<Value> {
    let key = provider.key.lock().unwrap();
    let (x, y) = key.public_key().as_ref()[1..].split_at(32);
    let RsaPublicKeyComponents::<Vec<u8>> { n, e } = RSA.public().into();
    Json(json!({ "keys": [
        { "kty": "EC", "crv": "P-256", "x": BASE64.encode(x), "y": BASE64.encode(y) },
        { "kty": "RSA", "n": BASE64.encode(n), "e": BASE64.encode(e) },
    ] }))
}

async fn authorize(State(provider): State<Provider>, Query(request): Query<Fields>) -> Redirect {
    let code = format!("code-{}", request["nonce"]);
    let back = format!("{}?code={code}&state={}", request["redirect_uri"], request["state"]);
    provider.codes.lock().unwrap().insert(code, request);
    Redirect::to(&back)
}

async fn token(
    State(provider): State<Provider>,
    headers: HeaderMap,
    body: String,
) -> (StatusCode, Json<Value>) {
    let form: Fields = form_urlencoded::parse(body.as_bytes()).into_owned().collect();
    let challenge = BASE64
        .encode(ring::digest::digest(&ring::digest::SHA256, form["code_verifier"].as_bytes()));
    let is_client = headers["authorization"]
        == format!("Basic {}", BASE64_STANDARD.encode("plumbline:client-secret"));
    let request = provider.codes.lock().unwrap().remove(&form["code"]);
    let Some(request) = request.filter(|it| is_client && it["code_challenge"] == challenge) else {
        return (StatusCode::BAD_REQUEST, Json(json!({ "error": "invalid_grant" })));
    };
    let mut claims = too_many_groups();
    claims["nonce"] = json!(request["nonce"]);
    let (id_token, access) = (provider.token(claims), &request["scope"]);
    (
        StatusCode::OK,
        Json(json!({ "id_token": id_token, "access_token": access, "token_type": "Bearer" })),
    )
}
