//! TLS to PostgreSQL. It is never weaker than libpq's under the same `sslmode`.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

use crate::{PostgresConfig, tls};

/// `prefer` lets the server choose no TLS at all, so to refuse its certificate would protect nothing.
pub(super) fn connector(config: &PostgresConfig) -> MakeRustlsConnect {
    if config.connection.get_ssl_mode() == SslMode::Require {
        return MakeRustlsConnect::new(tls::client(config.roots.clone()));
    }
    let mut client = tls::client(Some(RootCertStore::empty()));
    let algorithms = client.crypto_provider().signature_verification_algorithms;
    client.dangerous().set_certificate_verifier(Arc::new(AnyCertificate(algorithms)));
    MakeRustlsConnect::new(client)
}

/// Takes any certificate whose key the server holds, which SCRAM's channel binding relies on.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        // rustls reads no X.509 version 1 certificate, which `openssl x509 -req` makes before 3.2.
        let key = Certificate::from_der(certificate)
            .and_then(|it| it.tbs_certificate.subject_public_key_info.to_der())
            .map_err(|_| CertificateError::BadEncoding)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
