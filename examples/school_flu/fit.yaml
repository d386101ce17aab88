# Fits school_flu.c to the influenza outbreak of 1978 at an English boarding school.
# docs/search.md says where to get the data.
#
#   populace search examples/school_flu/fit.yaml --observed FILE.csv --out fit
model: school_flu.c

observed:
  file: influenza_england_1978_school.csv # with the columns date, in_bed and convalescent
  start: 1978-01-21
  ticks-per-day: 4

vary:
  first_cases: 1:20
  immune_share: 0:0.5
  contact_rate: log:1:10
  days_infectious: 0.75:4
  days_in_bed: 1:6
  days_convalescent: 1:6

reps: 10
measures: [in_bed.max, in_bed.peak_tick]

search:
  method: genetic
  budget: 1500
