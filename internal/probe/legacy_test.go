package probe

import "testing"

// summary builds a property set with a title in the given code page, a page count and a creation time.
func summary(codePage int, title string) string {
	const index = 8 + 4*8
	set := little(0, 4, 1, index, 14, index+8, 12, index+16, 2, index+28,
		2, codePage, 3, 5, 0x40, uint64(133_000_000_000_000_000), 0x1E, len(title)+1, title, "\x00")
	return little(padded("\xfe\xff", 24), 1, padded("", 16), 48, set)
}

func wordBinary(flags uint16, more parts) []byte {
	more["WordDocument"] = little(uint16(0xA5EC), padded("", 8), flags)
	more["\x05SummaryInformation"] = summary(1251, "\xcf\xeb\xe0\xed")
	return compound(more)
}

func biff(kind uint16, body ...any) string {
	return little(kind, uint16(len(little(body...))), little(body...))
}

func xls(records string) []byte {
	return compound(parts{"Workbook": biff(0x809, uint16(0x600)) + records + biff(0x0A)})
}

func twoSheets() []byte {
	return xls(biff(0x85, 0, "\x00\x00\x04\x00Caf\xe9") + biff(0x85, 0, "\x02\x01\x02\x01", wide("計画")))
}

func pptRecord(kind, instance uint16, body ...any) string {
	return little(instance<<4, kind, len(little(body...)), little(body...))
}

// ppt has been saved three times. The first save left a stale document of one
// slide, and the last did not rewrite the document.
func ppt(documentChildren, editEnding string) []byte {
	slide := pptRecord(0x3F3, 0, padded("", 20))
	stream, previous := "", 0
	for _, document := range []string{pptRecord(0xFF0, 0, slide), pptRecord(0xFF0, 1, slide) + pptRecord(0xFF0, 0, slide, slide, slide) + pptRecord(0xFF0, 2, slide) + documentChildren, ""} {
		directory := little(1<<20|2, 0)
		if document != "" {
			directory = little(1<<20|1, len(stream))
			stream += pptRecord(0x3E8, 0, document)
		}
		directoryAt := len(stream)
		stream += pptRecord(0x1772, 0, directory)
		editAt := len(stream)
		stream += pptRecord(0xFF5, 0, 0, 0, previous, directoryAt, 1, 0, 0, editEnding)
		previous = editAt
	}
	return compound(parts{"PowerPoint Document": stream, "Current User": little(padded("", 16), previous)})
}

func TestLegacy(t *testing.T) {
	vba := func(hasMacros int) string {
		return pptRecord(0x7D0, 0, pptRecord(0x3FF, 0, pptRecord(0x400, 0, 3, hasMacros, 2)))
	}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"plain.doc": {wordBinary(0, parts{}), `"title": "План", "page_count": 5, "created_at": "2022-06-18T04:26:40Z", "macros": false,
			"encrypted": false, "is_template": false, "cfb_entry_count": 2, "active_content_risk": null`},
		"macros.dot":   {wordBinary(1, parts{"Macros/PROJECT": ""}), `"is_template": true, "macros": true, "active_content_risk": "high", "extension_matches": true`},
		"embedded.doc": {wordBinary(0, parts{"ObjectPool/Workbook": ""}), `"profile": "doc", "has_embedded_files": true, "active_content_risk": "medium"`},
		"locked.doc":   {wordBinary(0x100, parts{}), `"encrypted": true, "content_probe_supported": false, "title": "План"`},
		"macro sheet.xls": {twoSheets(),
			`"sheet_names": ["Café", "計画"], "hidden_sheet_count": 1, "macros": true, "encrypted": false`},
		"locked.xls": {xls(biff(0x2F, 1) + biff(0x85, "ciphertext")), `"encrypted": true, "sheet_count": null`},
		"plain.pps":  {ppt(vba(0), ""), `"slide_count": 3, "notes_count": 1, "macros": false, "presentation_kind": "show"`},
		"macros.ppt": {ppt(vba(1)+pptRecord(0x409, 0, pptRecord(0xFCC, 0)), ""), `"macros": true, "has_embedded_files": true`},
		"locked.ppt": {ppt("", little(9)), `"encrypted": true, "slide_count": null, "macros": null`},
		"locked.xlsx": {compound(parts{"EncryptionInfo": "", "EncryptedPackage": ""}),
			`"format": "office-open-xml", "profile": "encrypted-ooxml", "extension_matches": true, "password_protected": true, "macros": null`},
	} {
		t.Run(name, func(t *testing.T) { expect(t, ask(t, name, c.file, everything()), c.want) })
	}
}

func TestLockedWorkbookIsNotCalledFreeOfMacros(t *testing.T) {
	file := xls(biff(0x2F, 1))
	report := ask(t, "a.xls", file, only("macros"))
	if report.Status != StatusPartial || report.Results["security.has_macros"].Status != estimated || report.Diagnostics[0].Code != "INSUFFICIENT_CONFIDENCE" {
		t.Errorf("got %+v", report)
	}
	if got := ask(t, "a.xls", file, Options{Targets: []string{"macros"}, TargetConfidence: map[string]string{"has_macros": "medium"}}); got.Status != StatusOK {
		t.Errorf("with medium confidence asked, the status is %s", got.Status)
	}
}
