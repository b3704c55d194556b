use std::sync::{Arc, LazyLock};

use plumbline_proto::Code;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{RootCertStore, ServerConfig};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use super::{ask, config, job, server, shown};
use crate::{Config, Warehouse};

/// A certificate for 127.0.0.1 and its key, as PEM.
pub(super) static IDENTITY: LazyLock<(String, String)> = LazyLock::new(|| {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    (made.cert.pem(), made.signing_key.serialize_pem())
});

pub(super) fn roots() -> RootCertStore {
    crate::tls::roots(IDENTITY.0.as_bytes()).unwrap()
}

/// Serves the test server over TLS, as a load balancer would, and gives the port.
async fn proxy() -> u16 {
    plumbline_runtime::init_tls();
    let certificate = CertificateDer::from_pem_slice(IDENTITY.0.as_bytes()).unwrap();
    let key = PrivateKeyDer::from_pem_slice(IDENTITY.1.as_bytes()).unwrap();
    #[allow(deprecated, reason = "this takes the provider that init_tls chose")]
    let config =
        ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key);
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, target) =
        (listener.local_addr().unwrap().port(), server().await.url().replace("http://", ""));
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let Ok(mut secure) = acceptor.accept(socket).await else { continue };
            let mut plain = TcpStream::connect(&target).await.unwrap();
            tokio::spawn(
                async move { tokio::io::copy_bidirectional(&mut secure, &mut plain).await },
            );
        }
    });
    port
}

#[tokio::test]
async fn clickhouse_is_reached_over_verified_tls() {
    let config = Config {
        hosts: vec![format!("https://127.0.0.1:{}", proxy().await)],
        ..config("strict").await
    };
    let trusting = Warehouse::new(Config { roots: Some(roots()), ..config.clone() });
    assert_eq!(shown(&ask(&trusting, &job(), "SELECT 1").await.unwrap()), "1");
    let error = ask(&Warehouse::new(config), &job(), "SELECT 1").await.unwrap_err();
    assert!(
        error.code == Code::SourceUnavailable
            && error.message.contains("certificate")
            && !crate::is_outage(&error),
        "{error}"
    );
}
