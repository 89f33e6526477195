package main

// The Java sample is a compact source file, since the matrix moves methods about at the top of a file.
func init() {
	samples = append(samples, sample{
		name: "java", code: "billing/Refund.java", test: "billing/RefundTest.java", other: "ledger/Post.java",
		parts: [5]string{
			"import java.util.List;\n\n",
			"public class Invoice {\n  public String id;\n  public int total;\n}\n\n",
			"/** Pays back. */\npublic String payRefund(String id, int amount) {\n  return \"refund \" + id + check(amount + 1);\n}\n\n",
			"public boolean voidInvoice(String id) {\n  return id.isEmpty();\n}\n\n",
			"private long check(int cents) {\n  return cents;\n}\n\n",
		},
		testText: "public class RefundTest {\n  public void run(int entry) {}\n}\n", otherText: "public class Post {\n  public void post(int entry) {}\n}\n",
		refund: "payRefund", renamed: "payBack", void: "voidInvoice", added: "public record Audit() {}\n",
		comment:   []string{"String id;", "String id; // unique", "int amount", "int /* cents */ amount"},
		docstring: []string{"Pays back", "Returns money"},
		reformat:  []string{"(String id, int amount) {", "(\n\tfinal String id,\n\tfinal int amount)\n{", `"refund "`, "\"ref\"\n+ \"und \"", "amount + 1", "(amount+1)"},
		signature: []string{"int amount)", "int amount, String reason)"},
		field:     []string{"  public int total;\n", ""},
		body:      []string{"amount + 1", "amount + 2"},
		private:   []string{"check(int cents)", "check(long cents)"},
	}, sample{
		name: "kotlin", code: "billing/Refund.kt", test: "billing/RefundTest.kt", other: "ledger/Post.kt",
		parts: [5]string{
			"package billing\n\n",
			"data class Invoice(\n  val id: String,\n  val total: Int,\n)\n\n",
			"/** Pays back. */\nfun payRefund(id: String, amount: Int): String {\n  return \"refund $id\" + check(amount + 1)\n}\n\n",
			"fun voidInvoice(id: String) = id.isEmpty()\n\n",
			"private fun check(cents: Int) = cents\n\n",
		},
		testText: "package billing\n\nfun testRefund(entry: Int) {}\n", otherText: "package ledger\n\nfun post(entry: Int) {}\n",
		refund: "payRefund", renamed: "payBack", void: "voidInvoice", added: "object Audit\n",
		comment:   []string{"val id: String,", "val id: String, // unique", "amount: Int", "amount: /* in /* whole */ cents */ Int"},
		docstring: []string{"Pays back", "Returns money"},
		reformat:  []string{"(id: String, amount: Int)", "(\n\tid: String,\n\tamount: Int,\n)", "$id", "${id}", "fun void", "public fun void", "amount + 1)", "(amount+1));"},
		signature: []string{"amount: Int)", "amount: Int, reason: String)"},
		field:     []string{"  val total: Int,\n", ""},
		body:      []string{"amount + 1", "amount + 2"},
		private:   []string{"cents: Int", "cents: Number"},
	})
}
