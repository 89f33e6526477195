nodes:
  - ref_id: billing
    kind: domain
    summary: Invoices and refunds
    source: shop/billing/
    docs: docs/billing.md
  - ref_id: checkout
    kind: domain
    summary: Turns a basket into an order
    source: shop/checkout/
    docs: docs/overview.md
  - ref_id: ledger
    kind: domain
    summary: The record of every payment
    source: shop/ledger/
    docs: docs/ledger.md
  - ref_id: storefront
    kind: service
    lifecycle: external
edges:
  - {src: storefront, dst: checkout, kind: uses}
