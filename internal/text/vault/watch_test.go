package vault

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestValuesAreSeenInAnySpelling(t *testing.T) {
	table := NewTable()
	protected := table.protectText("Patient: Mrs Patricia Hartley, DOB 14/03/1952, NHS 943 476 5919, tel +44 113 496 0000, ann.lee@example.com.\n" +
		"Her son Will Long came. Seen by Dr Raj Hartley.")
	for text, want := range map[string]string{
		protected: "", "He will not wait long. Dr Raj Hartley agrees. 943 476 59190": "",
		"HARTLEY, Patricia": "[PATIENT_NAME_1]", "patricia\nhartley": "[PATIENT_NAME_1]", "Hartley's": "[PATIENT_NAME_1]", "PatriciaHartley": "[PATIENT_NAME_1]",
		"mr long": "[RELATIVE_NAME_1]", "943.476.\r\n5919": "[NHS_NUMBER_1]", "**943**-476-5919": "[NHS_NUMBER_1]",
		"(0113) 496 0000": "[PHONE_1]", "ANN.LEE @ example.com": "[EMAIL_1]",
		"14th March 1952": "[DATE_OF_BIRTH_1]", "1952-03-14": "[DATE_OF_BIRTH_1]",
	} {
		var tokens []string
		for _, s := range table.watchlist().find(text) {
			tokens = append(tokens, s.entry.token)
		}
		if got := strings.Join(tokens, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAccentsAndTimesDoNotHideAValue(t *testing.T) {
	table := NewTable()
	table.protectText(`{"patient_name": "Zoë Müller", "dob": "1952-03-14T00:00:00Z"}`)
	for _, text := range []string{"Zoe", "Muller", "14 March 1952"} {
		if len(table.watchlist().find(text)) != 1 {
			t.Errorf("%q is not seen", text)
		}
	}
}

func TestSelfCheckMasksAndSkipsTokens(t *testing.T) {
	got := SelfCheck("password: [SECRET_1] ann@example.com, LS6 2AB, lot 1234 5678 9012, on 2024-03-14 09:30")
	want := []Leftover{{"email address", "•••@•••••••.•••"}, {"UK postcode", "••• •••"}, {"long number (10+ digits)", "•••• •••• 9012"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSessionsExpireAndTheOldestMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		st := NewStore(time.Hour, 2)
		a, b, c := NewSession(), NewSession(), NewSession()
		live := func(want ...*Session) {
			t.Helper()
			synctest.Wait()
			if len(st.sessions) != len(want) { // before get, which would tidy up
				t.Errorf("%d sessions are in memory, want %d", len(st.sessions), len(want))
			}
			for _, s := range []*Session{a, b, c} {
				if _, err := st.Get(s.ID); (err == nil) != slices.Contains(want, s) {
					t.Errorf("get: %v", err)
				}
			}
		}
		st.Add(a)
		st.Add(b)
		time.Sleep(10 * time.Minute)
		if _, err := st.Renew(a); err != nil {
			t.Fatal(err)
		}
		time.Sleep(10 * time.Minute)
		st.Add(c)
		live(a, c)
		time.Sleep(55 * time.Minute)
		live(c)
		time.Sleep(10 * time.Minute)
		live()
	})
}
