package main

func init() {
	samples = append(samples, sample{
		name: "rust", code: "billing/refund.rs", test: "billing/tests.rs", other: "ledger/post.rs",
		parts: [5]string{
			"use std::fmt;\n\n",
			"pub struct Invoice {\n    pub id: String,\n    pub total: u32,\n}\n\n",
			"/// Pays back.\npub fn pay_refund(id: &str, amount: u32) -> String {\n    format!(\"refund {}\", id) + check(amount + 1)\n}\n\n",
			"pub fn void_invoice(id: &str) -> bool {\n    id.is_empty()\n}\n\n",
			"fn check(cents: u32) -> &'static str {\n    \"\"\n}\n\n#[cfg(test)]\npub fn sample() {}\n\n",
		},
		testText: "pub fn helper(entry: u32) {}\n", otherText: "pub fn post(entry: u32) {}\n",
		refund: "pay_refund", renamed: "pay_back", void: "void_invoice", added: "pub struct Audit;\n",
		comment:   []string{"id: String,", "id: String, // unique", "amount: u32)", "amount: /* cents */ u32)", "sample()", "sample(size: u8)"},
		docstring: []string{"Pays back", "Returns money", "pub struct", "#[doc = \"A bill.\"]\npub struct"},
		reformat:  []string{"(id: &str, amount: u32)", "(\n\tid: &str,\n\tamount: u32,\n)", "amount + 1", "(amount+1)", ", id)", ",\n id,\n)", "u32,\n}", "u32 }"},
		signature: []string{"amount: u32)", "amount: u32, reason: &str)"},
		field:     []string{"    pub total: u32,\n", ""},
		body:      []string{"amount + 1", "amount + 2"},
		private:   []string{"cents: u32", "cents: u64"},
	})
}
