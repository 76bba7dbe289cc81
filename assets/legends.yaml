legends:
  # Makers' names are invented by joining a start and an end.
  brand_starts: [Ald, Bren, Corv, Dask, Elv, Fenn, Garv, Hald, Isk, Jorv, Kelm, Lorn, Marv, Nerr, Olm, Pell, Quen, Rusk, Selv, Torv, Ulm, Vard, Wend, Zell]
  brand_ends: [aro, ick, eton, ova, mark, atic, well, ora, ix, holm, ley, ano, ett, urn]
  clock_notes: [QUARTZ, Quartz, ELECTRIC, RADIO CONTROLLED, SILENT SWEEP, EIGHT DAY, Precision]
  pressure_notes: [EN 837-1, CL. 1.6, CL. 2.5, KL. 1.0, 316 SS, USE NO OIL, GLYCERINE FILLED]
  meter_notes: [CLASS 2.5, CLASS 1.5, TYPE 44, MODEL K, CAL.]
  watch_notes: [AUTOMATIC, QUARTZ, 17 JEWELS, WATER RESISTANT, CHRONOMETER, ANTIMAGNETIC]
  tower_notes: ["1887", "1902", "1926", FOUNDRY, MAKERS]
  weather_notes: [PRECISION, COMPENSATED, INDOOR OUTDOOR, WEATHERPROOF, "± 2%"]
  # Each is one barometer's, from low pressure to high.
  weather_words:
    - Stormy/Rain/Change/Fair/Very Dry
    - Rain/Change/Fair
    - Much Rain/Rain/Change/Fair/Set Fair
    - Sturm/Regen/Veränderlich/Schön/Trocken
    - Tempête/Pluie/Variable/Beau/Très Sec
  substation_notes: [SF6, SF6 GAS, at 20°C, CL. 1.0, CL. 2.5, IP65, DENSITY MONITOR]
