package main

import (
	"fmt"
	"testing"
)

func TestRuleStrings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"B3/S23":                       {"b3s23", "S23/B3", "s32b3", "23/3", " B3 / S23 ", "Life", "CONWAY", "LifeHistory", "23/3/2", "R1,C0,M1,S3..4,B3..3,NM"},
		"B36/S23":                      {"HighLife"},
		"B2/S":                         {"Seeds", "/2", "B2"},
		"B/S":                          {"/", "R1,C2,S,B"},
		"B1/S12V":                      {"12/1v", "B15/S12V", "R1,C2,S1-2,B1,N+"},
		"R2,C2,S1-2,4,B4,6,N+":         {"r2,c0,s4,2,1,b6,4,n+"},
		"R2,C2,S,B3,NN":                {"R2,C1,M1,S0..0,B3..3,NN"},
		"R3,C0,M0,S0..48,B5..5,NM":     {"R3,C2,S0-99999999999,B5"},
		"R5,C0,M0,S33..57,B34..45,NM":  {"R5,C0,M1,S34..58,B34..45,NM", "R5,C0,S33-57,B34-45"},
		"R500,C0,M0,S1..1,B2..2000,NN": {},
	} {
		for _, text := range append(spellings, want) {
			if s, err := parseRule(text); err != nil || s.rule.String() != want || s.sized() {
				t.Errorf("%q: %v, %v; want %s", text, s.rule, err, want)
			}
		}
	}
	for text, want := range map[string]string{"Life:P80,22": "80 22 false", "B3/S23 : t30": "30 30 true"} {
		if s, err := parseRule(text); err != nil || fmt.Sprint(s.width, s.height, s.rule.wrap) != want {
			t.Errorf("%q: %+v, %v", text, s, err)
		}
	}
}

func TestUnsupportedRulesAreRefusedByName(t *testing.T) {
	for why, rules := range map[string][]string{
		"non-totalistic":       {"B2-a/S12", "B2c/S"},
		"more than two states": {"345/2/4", "B2/S/C3", "R2,C3,S1,B2"},
		"hexagonal":            {"B2/S34H"},
		"neighborhood NC":      {"R2,C2,S1,B2,NC"},
		"rule tables":          {"WireWorld", "", "B3/S23/B4"},
		"grid is not":          {"Life:K10,10*", "Life:C5,5", "Life:S5", "Life:T10+1,10", "Life:"},
		"side of 0":            {"Life:T0,10"},
		"from 1 to 16384":      {"Life:P16385"},
		"from 1 to 500":        {"R0,C2,S1,B2", "R501,C2,S1,B2"},
		"rising ranges":        {"R2,C2,S5-3,B2"},
	} {
		for _, text := range rules {
			life("", "-rule", text).refused(t, why, `"`+text+`"`)
		}
	}
}

func FuzzRule(f *testing.F) {
	for _, seed := range []string{"B3/S23:T8", "23/3V", "R2,C2,S1-2,4,B4,6,N+", "R5,C0,M1,S34..58,B34..45,NM"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parseRule(text)
		if err != nil {
			return
		}
		again, err := parseRule(s.rule.String())
		if err != nil || again.rule.String() != s.rule.String() || again.rule.neighborhood() != s.rule.neighborhood() {
			t.Errorf("%q is written as %v and read back as %v, %v", text, s.rule, again.rule, err)
		}
	})
}
