package people

import (
	"strings"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/search"
)

// A class is a set of things that a word can be.
type class uint16

const (
	courtesy   class = 1 << iota // Mrs
	academic                     // Dr
	kin                          // daughter
	subject                      // patient
	job                          // nurse
	vagueJob                     // consultant: a clinician only in a hospital
	modifier                     // of a job: senior, orthopaedic
	credential                   // FRCS
	filler                       // may stand between a label and its name
	former                       // makes a job a fact about someone's life
	medical                      // hardly used outside health care
	suggestive                   // common in health care, and elsewhere
	business                     // speaks against health care
)

const (
	jobs = `nurse nurses physician surgeon midwife matron clinician paramedic pharmacist dentist optometrist orthoptist
		physiotherapist physio dietitian dietician podiatrist chiropodist radiographer sonographer phlebotomist audiologist
		anaesthetist anesthetist anesthesiologist cardiologist dermatologist endocrinologist gastroenterologist geriatrician
		gynaecologist gynecologist haematologist hematologist hepatologist hospitalist immunologist intensivist internist
		microbiologist neonatologist nephrologist neurologist neurosurgeon obstetrician oncologist ophthalmologist orthodontist
		otolaryngologist paediatrician pediatrician pathologist psychiatrist psychologist psychotherapist pulmonologist
		radiologist rheumatologist urologist osteopath chiropractor prescriber sho spr fy1 fy2 hca pcp cns`
	credentials = `mbbs mbchb mbbch bmbs bmbch chb frcp frcpe frcpc frcs frcsc frcsed frca frcr frcog frcpath frcpch frcgp frcem
		frcpsych frcophth mrcp mrcs mrcgp mrcog mrcpch mrcem mrcpsych fracp fracs fracgp facs facp facc facog faap
		rn rgn rmn lpn lvn aprn crna cnm fnp dnp anp bsn dds dmd bds dpm dpt pharmd mpharm mcsp`
	specialties = `cardiology oncology neurology radiology dermatology urology haematology hematology rheumatology endocrinology
		gastroenterology psychiatry paediatrics pediatrics orthopaedics orthopedics obstetrics gynaecology gynecology
		orthopaedic orthopedic paediatric pediatric psychiatric cardiac cardiothoracic respiratory renal vascular colorectal
		surgical palliative diabetes stroke ward nursing clinical medical icu`
)

var lexicon = sync.OnceValue(func() map[string]class {
	classes := map[string]class{}
	for _, group := range []struct {
		class class
		words string
	}{
		{courtesy, search.CourtesyTitles},
		{academic, search.AcademicTitles},
		{kin, `daughter son wife husband mother father sister brother partner spouse niece nephew aunt uncle cousin
			granddaughter grandson grandmother grandfather grandma grandpa mum mom dad parent parents child children sibling
			stepson stepdaughter stepmother stepfather fiance fiancee fiancé fiancée girlfriend boyfriend widow widower
			carer caregiver guardian kin nok relative friend neighbour neighbor`},
		{subject, `patient pt inpatient outpatient client deceased donor re regarding subject`},
		{job | medical, jobs},
		{job | suggestive, `gp doctor`},
		{vagueJob, `consultant registrar specialist attending practitioner provider therapist fellow intern locum counsellor counselor`},
		{credential | medical, credentials},
		{credential | suggestive, `md np`},
		{modifier | medical, specialties},
		{modifier, `senior junior staff charge district practice community night theatre duty lead chief head associate named
			general family primary care referring treating responsible supervising operating ordering admitting registered
			specialty speciality advanced occupational speech language physical emergency trauma breast chest plastic eye ent
			macmillan honorary usual own on call and`},
		{filler, `name the a an is was called named her his their my our your full elder eldest younger youngest older late in law who also`},
		{former, `retired former formerly ex occupation profession works worked`},
		{medical, `patient patients inpatient outpatient clinic hospital hospice surgery nhs mrn diagnosis diagnosed symptoms
			prescribed prescription medication medications dose mg mcg admitted discharged triage biopsy ecg ekg mri ct ultrasound
			bloods wound catheter cannula infection fracture tumour tumor cancer chemotherapy hypertension asthma copd pneumonia
			antibiotics insulin warfarin vaccine allergy allergies anaesthetic anesthesia postoperative operative prognosis
			echocardiogram angiogram endoscopy colonoscopy physiotherapy dialysis nausea fever lesion sutures palpitations
			breathlessness dyspnoea dyspnea gestation pregnancy dementia hba1c bp vitals pmh hpi dressing dressings injection
			injections xray inhaler swelling rash cough murmur arthritis epilepsy sepsis anaemia anemia`},
		{suggestive, `appointment referred referral referring examined examination seen saw reviewed review assessed advised
			attended results scan tests treatment treated operated operation discharge admission pain blood dob follow
			recommended consulted consultation dictated care tablets attending procedure therapy medicine health illness unwell
			chest heart knee hip bedside theatre rounds history condition recovery baby`},
		{business, `invoice invoices contract contracts merger acquisition shareholder shareholders investor investors investment
			board ceo cfo cto coo chairman revenue sales marketing budget quarter quarterly profit pricing proposal tender
			supplier vendor customer customers ltd llc inc plc payroll salary recruitment hiring candidate interview lawsuit
			litigation solicitor attorney deal fund portfolio startup software roadmap deck spreadsheet tax financial
			thesis lecture students seminar manuscript paper draft keynote conference project agenda strategy university research grant
			company firm business clients stakeholders deadline launch offer application committee policy audit`},
	} {
		for word := range strings.FieldsSeq(group.words) {
			classes[word] |= group.class
		}
	}
	return classes
})

// A Setting is how sure it is that a text is about health care.
type Setting int

// The settings.
const (
	General  Setting = iota
	Possible         // enough to take a Dr for a doctor
	Clinical
)

// SettingOf weighs a text's medical words against its business words. Each counts once.
func SettingOf(text string) Setting {
	seen := map[string]bool{}
	var clinical, possible, other int
	if strings.Contains(text, "Dear Dr") { // as letters between clinicians begin
		possible++
	}
	for w := range wordsAfter(text, 0) {
		if w.is(medical|suggestive|business) && !seen[w.lower] {
			switch seen[w.lower] = true; {
			case w.is(medical):
				clinical++
			case w.is(suggestive):
				possible++
			default:
				other++
			}
		}
	}
	switch {
	case clinical > other:
		return Clinical
	case 3*clinical+possible > 3*other:
		return Possible
	}
	return General
}
