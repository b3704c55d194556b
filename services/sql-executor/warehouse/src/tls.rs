//! TLS to either database, with the certificate and the host name verified.

use anyhow::{Context, Result, ensure};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

/// The authorities in the PEM file that the variable names.
pub(crate) fn roots_if_named(
    variable: &str,
    path: &Option<String>,
) -> Result<Option<RootCertStore>> {
    path.as_ref().map(|path| roots_from_file(variable, path)).transpose()
}

pub(crate) fn roots_from_file(variable: &str, path: &str) -> Result<RootCertStore> {
    let read = || roots(&std::fs::read(path)?);
    read().with_context(|| format!("{variable} must name a readable file of PEM certificates"))
}

/// Whether a connection failed in TLS itself, as it does with a certificate that isn't trusted.
pub(crate) fn has_failed(error: &anyhow::Error) -> bool {
    error.chain().any(|mut cause| {
        // `io::Error::source` skips the error that it wraps.
        while let Some(inner) = cause.downcast_ref().and_then(std::io::Error::get_ref) {
            cause = inner;
        }
        cause.is::<rustls::Error>()
    })
}

pub(crate) fn roots(pem: &[u8]) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_slice_iter(pem) {
        roots.add(certificate?)?;
    }
    ensure!(!roots.is_empty(), "the file holds no certificate");
    Ok(roots)
}

/// Trusts `roots`, or with none the system's authorities.
pub(crate) fn client(roots: Option<RootCertStore>) -> ClientConfig {
    plumbline_runtime::init_tls();
    let roots = roots.unwrap_or_else(|| {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        roots
    });
    #[allow(deprecated, reason = "this takes the provider that init_tls chose")]
    ClientConfig::builder().with_root_certificates(roots).with_no_client_auth()
}
