package main

func init() {
	samples = append(samples, sample{
		name: "c", code: "billing/refund.c", test: "billing/refund_test.c", other: "ledger/post.c",
		parts: [5]string{
			"#include <stdio.h>\n\n",
			"typedef struct {\n\tconst char *id;\n\tint total;\n} Invoice;\n\n",
			"/* Pays back. */\nAPI int pay_refund(const char *id, int amount)\n{\n\treturn printf(\"refund %s\", id) + check(amount + 1);\n}\n\n",
			"int void_invoice(const char *id)\n{\n\treturn !id;\n}\n\n",
			"static int check(int amount)\n{\n\treturn amount;\n}\n\n",
		},
		testText: "void test_refund(int entry) {}\n", otherText: "void post(int entry) {}\n",
		refund: "pay_refund", renamed: "pay_back", void: "void_invoice", added: "void Audit(void) {}\n",
		comment:   []string{"int total;", "int total; // cents", "id, int amount", "id, int /* cents */ amount"},
		docstring: []string{"Pays back", "Returns money"},
		reformat:  []string{"const char *id", "char const* id", ")\n{", ") {", `"refund %s"`, "\"refund \"\n\"%s\"", "amount + 1", "(amount+1)"},
		signature: []string{"id, int amount)", "id, int amount, int reason)"},
		field:     []string{"\tint total;\n", ""},
		body:      []string{"amount + 1", "amount + 2"},
		private:   []string{"check(int amount)", "check(long amount)"},
	}, sample{
		name: "cpp", code: "billing/refund.hpp", test: "billing/refund_test.cc", other: "ledger/post.cc",
		parts: [5]string{
			"#pragma once\n#include <string>\n\n",
			"class EXPORT Invoice {\n public:\n  std::string id;\n  int total;\n};\n\n",
			"/// Pays back.\ntemplate <class T>\nstd::vector<std::vector<T>> PayRefund(const std::string& id, T amount) {\n  return {{Check(amount + 1)}};\n}\n\n",
			"inline bool VoidInvoice(const std::string& id) { return id.empty(); }\n\n",
			"namespace {\nint Check(int amount) { return amount; }\n}\n\n",
		},
		testText: "void Helper(int entry) {}\n", otherText: "void Post(int entry) {}\n",
		refund: "PayRefund", renamed: "PayBack", void: "VoidInvoice", added: "struct Audit {};\n",
		comment:   []string{"int total;", "int total;  // cents", "T amount", "T /* cents */ amount"},
		docstring: []string{"Pays back", "Returns money"},
		reformat:  []string{">>", "> >", "& id", " &id", "T>\n", "T> ", "amount + 1", "(amount+1)", ")}}", "),},}"},
		signature: []string{"T amount)", "T amount, int reason = 0)"},
		field:     []string{"  int total;\n", ""},
		body:      []string{"amount + 1", "amount + 2"},
		private:   []string{"Check(int amount)", "Check(long amount)"},
	})
}
