package fakeplatforms

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"strings"
	"sync"
	"time"
)

// Authority is a throwaway certificate authority. Its key never leaves memory.
type Authority struct {
	root   *tls.Certificate
	issued sync.Map // joined hosts to *tls.Certificate
}

// NewAuthority makes an authority that nothing trusts yet.
func NewAuthority() (*Authority, error) {
	root, err := certify(&x509.Certificate{
		Subject: pkix.Name{CommonName: "conform throwaway authority"},
		IsCA:    true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot make a certificate authority: %w", err)
	}
	return &Authority{root: root}, nil
}

// PEM is the certificate for a client to trust.
func (a *Authority) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.root.Leaf.Raw})
}

// certificate covers all the hosts at once, since a client need not name one.
func (a *Authority) certificate(hosts []string) (*tls.Certificate, error) {
	name := strings.Join(hosts, " ")
	if known, ok := a.issued.Load(name); ok {
		return known.(*tls.Certificate), nil
	}
	leaf, err := certify(&x509.Certificate{
		Subject: pkix.Name{CommonName: "conform simulated platform"}, DNSNames: hosts,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, a.root)
	if err == nil {
		a.issued.Store(name, leaf)
	}
	return leaf, err
}

// certify gives template a new key. With no issuer it signs itself.
func certify(template *x509.Certificate, issuer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.BasicConstraintsValid = true
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(0, 1, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, &key.PublicKey, issuer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
