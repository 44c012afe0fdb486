package io.tailrace.cdc.mysql;

/** How connections to MySQL are protected. The modes mean what they do in the {@code mysql} client. */
public enum TlsMode {
    /** No TLS. */
    DISABLED,
    /** TLS if the server offers it; its certificate is not checked. */
    PREFERRED,
    /** Always TLS; the certificate is not checked. */
    REQUIRED,
    /** Always TLS, with a certificate from a trusted authority. */
    VERIFY_CA,
    /** As VERIFY_CA, and the certificate must name the host. */
    VERIFY_IDENTITY
}
