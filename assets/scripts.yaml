# The words on a face, in each script. The makers are invented, and the Chinese and Russian words are model-written.
scripts:
  latin:
    stickers: [CALIBRATED, "DUE ##/##", "No. ####", "PI-###", "RATED 0.##", "ALARM 0.##", INSPECTED, "TAG ##-#"]
  chinese:
    maker_starts: [华岭, 恒川, 东屿, 北泓, 远杉, 金澜, 青砚, 明溪]
    maker_ends: [仪表厂, 仪表有限公司, 自动化仪表, 电气, 测控]
    notes: [精度 1.6 级, 精度 2.5 级, 禁油, 耐震, 不锈钢, 合格, 出厂编号]
    stickers: [检定合格, "有效期 ##月", "额定 0.##", "报警 0.##", "闭锁 0.##", "编号 ####", "#号主变", "#号气室"]
    titles:
      {PRESSURE: 压力表, PRESSURE GAUGE: 耐震压力表, COMPOUND: 真空压力表, VACUUM: 真空表, THERMOMETER: 温度计, BIMETAL: 双金属温度计,
       SF6 DENSITY: 密度继电器, OIL TEMPERATURE: 油面温控器, WINDING: 绕组温控器, HYGROMETER: 湿度计}
    units: {MPa: 兆帕, kPa: 千帕, °C: 摄氏度}
    own_units: 0.15
  cyrillic:
    maker_starts: [Ост, Вер, Лан, Тор, Ким, Дар]
    maker_ends: [прибор, метр, тех, маш]
    notes: [Кл. 1.5, Кл. 2.5, ТИП 4, МАСЛООПАСНО, ГОСТ]
    stickers: [ПОВЕРЕНО, "до ##.##", "Инв. ####"]
    titles: {PRESSURE: МАНОМЕТР, PRESSURE GAUGE: ДАВЛЕНИЕ, VACUUM: ВАКУУММЕТР, THERMOMETER: ТЕРМОМЕТР, BAROMETER: БАРОМЕТР}
    units: {MPa: МПа, kPa: кПа, kgf/cm²: кгс/см², bar: бар}
    own_units: 0.85
