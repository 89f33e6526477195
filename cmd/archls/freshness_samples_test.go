package main

// sample is one small workspace in a language, with the edits that the matrix makes to it.
type sample struct {
	name string
	// code is the file of the node billing, test is its test, and other is the file of the node ledger.
	code, test, other string
	// parts make up code: its head, a type, a function that the doc names, one that it does not, and a private one.
	parts                 [5]string
	testText, otherText   string
	refund, renamed, void string
	// added declares Audit.
	added string
	// Each edit is pairs of old and new text.
	comment, docstring, reformat, signature, field, body, private []string
}

var samples = []sample{{
	name: "go", code: "billing/refund.go", test: "billing/refund_test.go", other: "ledger/post.go",
	parts: [5]string{
		"package billing\n\n",
		"type Invoice struct {\n\tID string\n\tTotal int\n}\n\n",
		"// Refund pays back.\nfunc Refund(id string, amount int) (string, error) {\n\treturn \"refund \" + id, check(amount + 1)\n}\n\n",
		"func Void(id string) bool {\n\treturn id == \"\"\n}\n\n",
		"func check(amount int) error {\n\treturn nil\n}\n\n",
	},
	testText: "package billing\n\nfunc TestRefund(entry int) {}\n", otherText: "package ledger\n\nfunc Post(entry int) {}\n",
	refund: "Refund", renamed: "Repay", void: "Void", added: "func Audit() {}\n",
	comment:   []string{"ID string", "ID string // unique", "amount int) (", "amount /* cents */ int) ("},
	docstring: []string{"pays back", "returns money"},
	reformat:  []string{"(id string, amount int)", "(\n\tid string,\n\tamount int,\n)", `"refund "`, "`refund `", "amount + 1", "(amount+1)", "ID string\n\t", "ID string; "},
	signature: []string{"amount int) (", "amount int, reason string) ("},
	field:     []string{"\tTotal int\n", ""},
	body:      []string{"amount + 1", "amount + 2"},
	private:   []string{"check(amount int)", "check(amount int64)"},
}, {
	name: "typescript", code: "billing/refund.ts", test: "billing/refund.test.ts", other: "ledger/post.ts",
	parts: [5]string{
		"",
		"export interface Invoice {\n  id: string;\n  total: number;\n}\n\n",
		"/** Pays back. */\nexport function payRefund(id: string, amount: number): string {\n  return 'refund ' + id + check(amount + 1);\n}\n\n",
		"export const voidInvoice = (id: string): boolean => id === '';\n\n",
		"function check(amount: number) {\n  return amount;\n}\n\n",
	},
	testText: "export function helper(entry: number) {}\n", otherText: "export function post(entry: number) {}\n",
	refund: "payRefund", renamed: "payBack", void: "voidInvoice", added: "export class Audit {}\n",
	comment:   []string{"id: string;", "id: string; // unique", "amount: number):", "amount: /* cents */ number):"},
	docstring: []string{"Pays back", "Returns money"},
	reformat:  []string{"(id: string, amount: number)", "(\n\tid: string,\n\tamount: number,\n)", "'", `"`, ";", "", "amount + 1", "(amount+1)"},
	signature: []string{"amount: number):", "amount: number, reason: string):"},
	field:     []string{"  total: number;\n", ""},
	body:      []string{"amount + 1", "amount + 2"},
	private:   []string{"check(amount: number)", "check(amount: unknown)"},
}, {
	name: "python", code: "billing/refund.py", test: "billing/test_refund.py", other: "ledger/post.py",
	parts: [5]string{
		"",
		"class Invoice:\n    id: str\n    total: int\n\n",
		"def pay_refund(id: str, amount: int) -> str:\n    \"\"\"Pays back.\"\"\"\n    return 'refund ' + id + _check(amount + 1)\n\n",
		"def void_invoice(id: str) -> bool:\n    return id == ''\n\n",
		"def _check(amount):\n    return str(amount)\n\n",
	},
	testText: "def test_refund(entry):\n    pass\n", otherText: "def post(entry):\n    pass\n",
	refund: "pay_refund", renamed: "pay_back", void: "void_invoice", added: "class Audit:\n    pass\n",
	comment:   []string{"    id: str\n", "    # unique\n    id: str\n", "-> str:", "-> str:  # cents"},
	docstring: []string{"Pays back", "Returns money", "class Invoice:\n", "class Invoice:\n    'A bill.'\n"},
	reformat:  []string{"(id: str, amount: int)", "(\n\tid: str,\n\tamount: int,\n)", "'", `"`, "    ", "  ", "amount + 1", "(amount+1)"},
	signature: []string{"amount: int)", "amount: int, reason: str)"},
	field:     []string{"    total: int\n", ""},
	body:      []string{"amount + 1", "amount + 2"},
	private:   []string{"_check(amount):", "_check(amount, strict=False):"},
}}
