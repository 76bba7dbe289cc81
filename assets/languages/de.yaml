# All that a row says in German. The translation is model-written. en.yaml explains the keys.
languages:
  de:
    decimal_mark: ","
    spaces_between_sentences: true
    answer_line: "Antwort: {answer}"
    requests:
      steps: Nenne zuvor deine Schritte und schreibe das Ergebnis dann in die letzte Zeile, hinter „Antwort:“.
      decline: Wenn es kein solches Zifferblatt gibt, antworte „kein Zifferblatt“. Wenn es sich nicht ablesen lässt, antworte „nicht ablesbar“.
      scale: Lies die Skala in {unit} ab.
      quantity: "Gefragt ist diese Messgröße: {quantity}."
    no_dial:
      answer: kein Zifferblatt
      step: Ich finde keine Skala mit einem Zeiger.
    unreadable:
      answer: nicht ablesbar
      step: Ein Zifferblatt ist vorhanden, aber darauf ist kein Zeiger zu erkennen.
    phrases:
      minute: "{number} Minute"
      minutes: "{number} Minuten"
      division: "{number} Skalenteil"
      divisions: "{number} Skalenteile"
      multiplied: "{numeral} (für {value})"

    wordings:
      plain:
        clock_prompt: Wie spät ist es auf dieser Uhr? Antworte im Format HH:MM, mit Stunden von 01 bis 12.
        gauge_prompt: Welchen Wert zeigt das Messgerät in {unit} an? Antworte nur mit der Zahl.
        clock:
          hands: Der kurze Zeiger gibt die Stunde an, der lange die Minuten.
          second_hand: Der dünnste Zeiger zählt die Sekunden und spielt hier keine Rolle.
          alarm_hand: Ein dünner Zeiger markiert die Weckzeit und nicht die Uhrzeit.
          hour_on: Der Stundenzeiger zeigt genau auf Position {hour}.
          hour_between: Der Stundenzeiger hat Position {hour} hinter sich und Position {next_hour} noch nicht erreicht.
          minute_on: Der Minutenzeiger zeigt auf Position {position}, die für {minutes} steht.
          minute_past: Der Minutenzeiger steht {past} nach Position {position}, die für {position_minutes} steht, und zeigt also {minutes} an.
        gauge:
          needle: Der Zeiger bewegt sich über eine Skala von {minimum} bis {maximum} {unit}.
          set_point: Ein weiterer Zeiger, dünn und ohne Gegengewicht, markiert einen Sollwert und nicht den Messwert.
          drag: Ein dünner Schleppzeiger hält den bisherigen Höchstwert fest und nicht den Messwert.
          two_scales: Das Zifferblatt hat eine Skala in {unit} und eine in {other_unit}. Gefragt ist die in {unit}.
          multiplier: Jede aufgedruckte Zahl ist mit {multiplier} zu multiplizieren.
          on_label: Der Zeiger steht genau auf dem Strich mit der Zahl {label}.
          near_label: Der Zeiger ist dem Strich mit der Zahl {label} am nächsten.
          between: Der Zeiger steht zwischen den Strichen mit den Zahlen {lower} und {upper}.
          beyond: Der Zeiger steht hinter dem letzten beschrifteten Strich mit der Zahl {lower}.
          step: Jeder Skalenteil entspricht {step} {unit}.
          rounding: Gerundet wird auf {resolution} {unit} genau.
          count_up: Der Zeiger steht {divisions} über {label}, das ergibt {value}.
          count_down: Der Zeiger steht {divisions} unter {label}, das ergibt {value}.
          reading: Das Messgerät zeigt {value} {unit} an.

      terse:
        clock_prompt: Lies diese Analoguhr ab. Gib die Uhrzeit als HH:MM im 12-Stunden-Format an.
        gauge_prompt: Lies dieses Messgerät ab. Antworte mit einer Zahl in {unit}.
        clock:
          hands: "Zeiger: kurz für Stunden, lang für Minuten."
          second_hand: "Sekundenzeiger: bleibt unberücksichtigt."
          alarm_hand: "Dünner Weckzeiger: bleibt unberücksichtigt."
          hour_on: "Stundenzeiger: auf Position {hour}."
          hour_between: "Stundenzeiger: zwischen Position {hour} und Position {next_hour}."
          minute_on: "Minutenzeiger: auf Position {position}, also {minutes}."
          minute_past: "Minutenzeiger: {past} nach Position {position}, also {minutes}."
        gauge:
          needle: "Anzeige: ein Zeiger auf einer Skala von {minimum} bis {maximum} {unit}."
          set_point: "Sollwertzeiger: bleibt unberücksichtigt."
          drag: "Schleppzeiger: bleibt unberücksichtigt."
          two_scales: "Skalen: {unit} und {other_unit}. Verwendet wird {unit}."
          multiplier: "Zahlen: mal {multiplier}."
          on_label: "Zeiger: auf dem Strich mit der Zahl {label}."
          near_label: "Zeiger: am nächsten beim Strich mit der Zahl {label}."
          between: "Zeiger: zwischen den Strichen mit den Zahlen {lower} und {upper}."
          beyond: "Zeiger: hinter dem letzten beschrifteten Strich mit der Zahl {lower}."
          step: "Teilung: {step} {unit}."
          rounding: "Rundung: auf {resolution} {unit} genau."
          count_up: "Abgezählt: {divisions} über {label}."
          count_down: "Abgezählt: {divisions} unter {label}."
          reading: "Messwert: {value} {unit}."

      thinking:
        clock_prompt: Sieh dir die Zeiger der Uhr an und nenne mir die Uhrzeit auf die Minute genau, als HH:MM. Ein Sekundenzeiger zählt nicht.
        gauge_prompt: Sieh dir den Zeiger an und nenne mir den angezeigten Wert in {unit}. Gib nur die Zahl an.
        clock:
          hands: Zuerst unterscheide ich die Zeiger. Der kürzere ist der Stundenzeiger, der längere der Minutenzeiger.
          second_hand: Es gibt auch einen sehr dünnen Sekundenzeiger, den ich außer Acht lasse.
          alarm_hand: Auch ein dünner Weckzeiger ist zu sehen, den ich außer Acht lasse.
          hour_on: Ich sehe den Stundenzeiger genau auf Position {hour}.
          hour_between: Ich sehe den Stundenzeiger nach Position {hour} und vor Position {next_hour}, also nehme ich die frühere Stunde.
          minute_on: Der Minutenzeiger liegt auf Position {position}. Das heißt {minutes} nach der vollen Stunde.
          minute_past: Der Minutenzeiger ist {past} über Position {position} hinaus. Zähle ich von {position_minutes} weiter, komme ich auf {minutes}.
        gauge:
          needle: Ich suche den Zeiger und seine Skala, die von {minimum} bis {maximum} {unit} reicht.
          set_point: Ein weiterer Zeiger markiert nur einen Sollwert, also lasse ich ihn außer Acht.
          drag: Ein dünner Schleppzeiger hält nur den Höchstwert fest, also lasse ich ihn außer Acht.
          two_scales: Ich sehe zwei Skalen. Die in {other_unit} lasse ich außer Acht und verwende die in {unit}.
          multiplier: Ich muss jede aufgedruckte Zahl mit {multiplier} multiplizieren.
          on_label: Die Zeigerspitze liegt genau auf dem Strich mit der Zahl {label}.
          near_label: Die Zeigerspitze kommt dem Strich mit der Zahl {label} am nächsten.
          between: Die Zeigerspitze liegt zwischen den Strichen mit den Zahlen {lower} und {upper}.
          beyond: Die Zeigerspitze ist über den letzten beschrifteten Strich mit der Zahl {lower} hinaus.
          step: Der Abstand von einem kleinen Strich zum nächsten beträgt {step} {unit}.
          rounding: Ich runde auf {resolution} {unit} genau.
          count_up: Ich zähle von {label} aus {divisions} zu je {step} aufwärts.
          count_down: Ich zähle von {label} aus {divisions} zu je {step} abwärts.
          reading: Somit beträgt der Messwert {value} {unit}.

    naming:
      place: Betrachte das {ordinal} Instrument von {side}.
      measure: Betrachte das Instrument, das {measure} misst.
      clock: Betrachte die Uhr.
      tag: Betrachte das Instrument mit dem Schild {tag}.
      box: Betrachte das Instrument im Rechteck {box}, angegeben als [links, oben, rechts, unten] von 0 bis {grid}.
      first: erste
      second: zweite
      third: dritte
      fourth: vierte
      left: links
      right: rechts
      top: oben
      bottom: unten
      pressure: den Druck
      temperature: die Temperatur
      voltage: die Spannung
      current: die Stromstärke
      flow: den Durchfluss
      speed: die Geschwindigkeit oder Drehzahl
      weight: das Gewicht

    quantities:
      temperature: Temperatur
      humidity: Luftfeuchte
      pressure: Druck
      air_pressure: Luftdruck

    rules:
      register:
        prompt:
          - Wie lautet der Zählerstand in {unit}? Gib nur die bereits vollendete Zahl an.
          - Lies diesen Zähler bis zur letzten Stelle in {unit} ab, ohne aufzurunden. Antworte mit einer Zahl.
        hint: Der Zähler wird Stelle für Stelle abgelesen und nie aufgerundet.
        steps:
          digits: Ich lese an jeder Stelle eine Ziffer ab, von der höchsten zur niedrigsten. Es gilt die zuletzt überschrittene Ziffer.
          alternate: Nicht alle Zeiger drehen sich in dieselbe Richtung.
          test_dials: Die Skalen ohne Ziffern dienen der Prüfung und zählen nicht mit.
          between: Der Zeiger für {place} {unit} steht zwischen {digit} und {next_digit}, das ergibt {digit}.
          on_digit: Der Zeiger für {place} {unit} steht auf {digit}.
          just_past: Der Zeiger für {place} {unit} steht auf {digit}, und die nächste Stelle hat die 0 überschritten, das ergibt {digit}.
          not_yet: Der Zeiger für {place} {unit} scheint auf {next_digit} zu stehen, aber die nächste Stelle hat die 0 noch nicht erreicht, das ergibt {digit}.
          drum: Die Rolle für {place} {unit} zeigt {digit}.
          rolling: Die Rolle für {place} {unit} dreht gerade von {digit} auf {next_digit}, das ergibt {digit}.
          reading: Die Ziffern lauten {digits}, also zeigt der Zähler {value} {unit}.
      coarse_and_fine:
        prompt:
          - Wie lautet der gesamte Messwert dieses Geräts in {unit}? Nimm alle Zeiger zusammen und antworte nur mit der Zahl.
          - Lies die Feinskala zusammen mit der Zahl ihrer Umläufe ab. Gib die Summe in {unit} als eine Zahl an.
        hint: Der Messwert ist die Summe aus der Feinskala und ihren gezählten Umläufen.
        steps:
          gears: Der feinste Zeiger läuft alle {turn} {unit} einmal um, und seine Umläufe werden gezählt.
          counted: Der Zeiger, der in Schritten von {turn} {unit} zählt, hat {turns} davon hinter sich, das ergibt {amount} {unit}.
          not_yet: Der Zeiger, der in Schritten von {turn} {unit} zählt, steht kurz vor dem nächsten Schritt, aber der feinere hat seinen Umlauf nicht beendet. Er hat also {turns} davon hinter sich, das ergibt {amount} {unit}.
          fine: Der feinste Zeiger steht {divisions} zu je {step} {unit} hinter dem Beginn seines Umlaufs, das ergibt {amount} {unit}.
          reading: Zusammen sind das {sum}, also lautet der Messwert {value} {unit}.
      compass:
        prompt:
          - Auf welchen Wert der Kompassrose in {unit} zeigt das Nordende der Nadel? Das ist das längere Ende. Antworte nur mit der Zahl.
          - Lies diesen Kompass am längeren Ende der Nadel ab. Gib den Wert auf der Rose in {unit} als eine Zahl an.
        hint: Ein Kompass wird am längeren Ende der Nadel abgelesen.
        steps:
          needle: Die Nadel hat zwei Enden, abgelesen wird das längere. Die Rose läuft einmal rundum, in {unit}.
          reading: Die Richtung beträgt {value} {unit}.
      straight:
        prompt:
          - Welchen Wert zeigt dieses Gerät auf seiner geraden Skala in {unit} an? Antworte nur mit der Zahl.
          - Lies die gerade Skala ab. Antworte mit einer Zahl in {unit}.
        hint: Das Gerät hat eine gerade Skala.
        steps:
          column: Abgelesen wird das Ende der Flüssigkeit, auf einer Skala von {minimum} bis {maximum} {unit}.
          float: Abgelesen wird die Oberkante des Schwebekörpers, auf einer Skala von {minimum} bis {maximum} {unit}.
          slider: Ein Zeiger gleitet über eine Skala von {minimum} bis {maximum} {unit}.
          two_scales: Es gibt eine Skala in {unit} und eine in {other_unit}. Gefragt ist die in {unit}.
          on_label: Die Anzeige steht genau auf dem Strich mit der Zahl {label}.
          near_label: Die Anzeige ist dem Strich mit der Zahl {label} am nächsten.
          between: Die Anzeige steht zwischen den Strichen mit den Zahlen {lower} und {upper}.
          count_up: Die Anzeige steht {divisions} über {label}, das ergibt {value}.
          count_down: Die Anzeige steht {divisions} unter {label}, das ergibt {value}.
          reading: Der Messwert beträgt {value} {unit}.

    tasks:
      range:
        prompt:
          - Welchen Messbereich hat die Skala in {unit}? Nenne den kleinsten und den größten Wert in der Form „ANFANG bis ENDE“.
          - Von welchem bis zu welchem Wert in {unit} misst dieses Gerät? Antworte in der Form „ANFANG bis ENDE“.
        first: Am Anfang der Skala steht die Zahl {numeral}.
        last: An ihrem Ende steht die Zahl {numeral}.
        result: Die Skala reicht also von {minimum} bis {maximum} {unit}.
        answer: "{minimum} bis {maximum}"
      unit:
        prompt:
          - In welcher Einheit misst dieses Gerät? Antworte nur mit der Einheit.
          - Welche Einheit steht auf dem Zifferblatt? Gib nur die Einheit an.
        printed: Auf dem Zifferblatt steht „{text}“.
        multiplier: Der Faktor {multiplier} gehört zu den Zahlen und nicht zur Einheit.
      division:
        prompt:
          - Welchem Wert in {unit} entspricht der kleinste Skalenteil? Antworte nur mit der Zahl.
          - Um wie viel {unit} unterscheiden sich zwei benachbarte Teilstriche der Skala? Gib nur die Zahl an.
        count: Von {lower} bis {upper} {unit} zähle ich {divisions}.
        result: Jeder Skalenteil entspricht also {step} {unit}.
      zone:
        prompt:
          - In welchem Farbbereich steht der Zeiger? Antworte mit „{green}“, „{yellow}“, „{red}“ oder „{none}“.
          - "Nenne den Farbbereich am Zeiger mit einem dieser Wörter: {green}, {yellow}, {red}, {none}."
        inside: Das liegt in dem Bereich von {start} bis {end} {unit}, der {color} markiert ist.
        outside: Bei {value} {unit} liegt kein Farbbereich.
        green_answer: grün
        yellow_answer: gelb
        red_answer: rot
        none_answer: keiner
      limit:
        prompt:
          - Liegt der Messwert über oder unter {limit} {unit}? Antworte mit „{above}“ oder „{below}“.
          - Der Grenzwert beträgt {limit} {unit}. Wo liegt der Messwert? Antworte mit „{above}“ oder „{below}“.
        above: Der Wert {value} {unit} ist größer als der Grenzwert {limit} {unit}.
        below: Der Wert {value} {unit} ist kleiner als der Grenzwert {limit} {unit}.
        above_answer: darüber
        below_answer: darunter
      convert:
        prompt:
          - Lies den Messwert in {unit} ab und rechne ihn mit {formula} in {target} um. Runde auf {precision} genau und gib die Zahl mit ihrer Einheit an.
          - Die Skala ist in {unit} geteilt. Wie groß ist der Messwert in {target}, wenn {formula} gilt? Gib ihn auf {precision} genau und mit Einheit an.
        result: Umgerechnet und gerundet ergibt {calculation} den Wert {result} {target}.
      until:
        prompt:
          - Wie viele Minuten sind es von der angezeigten Uhrzeit bis {time}? Antworte nur mit der Zahl.
          - Um {time} fährt ein Zug. Wie viele Minuten bleiben nach dieser Uhr noch? Gib nur die Zahl an.
        result: Die Uhr zeigt {now}. Von da bis {time} sind es {minutes}.
      tip:
        prompt:
          - Zeige auf die Spitze {pointer}. Antworte als (x, y), wobei x von 0 am linken bis {grid} am rechten Bildrand läuft und y von 0 am oberen bis {grid} am unteren.
          - Wo im Bild liegt die Spitze {pointer}? Gib (x, y) an, mit (0, 0) links oben und ({grid}, {grid}) rechts unten.
        which: Ich gehe von der Achse {pointer} bis zu dem Ende, das auf die Skala zeigt.
        place: Dieses Ende liegt von links bei {x} von {grid} und von oben bei {y} von {grid}.
        hour: des Stundenzeigers
        minute: des Minutenzeigers
        needle: des Messzeigers
      choice:
        clock_prompt:
          - "Wie spät ist es auf dieser Uhr?\n{options}\nAntworte nur mit dem Buchstaben."
          - "Welche dieser Uhrzeiten zeigt das Zifferblatt?\n{options}\nGib nur den Buchstaben an."
        gauge_prompt:
          - "Welchen Wert zeigt das Messgerät in {unit} an?\n{options}\nAntworte nur mit dem Buchstaben."
          - "Welchen dieser Werte in {unit} zeigt das Gerät?\n{options}\nGib nur den Buchstaben an."
        result: Das ergibt {value}, also Möglichkeit {letter}.
      count:
        prompt:
          - Wie viele analoge Instrumente wie Uhren, Messgeräte und Zähler sind im Bild? Antworte nur mit der Zahl.
          - Zähle die Instrumente, die eine Skala und einen Zeiger oder Füllstand haben. Gib nur die Zahl an.
        found: Ich finde Instrumente in den Rechtecken {boxes}.
        result: Das ergibt {count}.
      locate:
        prompt:
          - Wo ist das Instrument? Gib das Rechteck um Zifferblatt und Einfassung als [links, oben, rechts, unten] an, jeweils von 0 bis {grid}.
          - Umrahme Zifferblatt und Einfassung des Instruments. Antworte als [links, oben, rechts, unten], mit 0 oben links und {grid} unten rechts im Bild.
        result: Es reicht waagerecht von {left} bis {right} und senkrecht von {top} bis {bottom}, von jeweils {grid}.
      read_all:
        prompt:
          - "Lies alle Instrumente von links nach rechts ab, mit diesen Einheiten: {units}. Gib nur die Werte an, durch Semikolons getrennt."
          - "Von links nach rechts gelten diese Einheiten: {units}. Nenne die Werte der Reihe nach, ohne Einheiten und durch Semikolons getrennt."
        reading: Nummer {number} von links zeigt {reading}.
        time: HH:MM
      highest:
        prompt:
          - Welches der Instrumente mit der Einheit {unit} zeigt den höchsten Wert? Zähle alle Instrumente von links und antworte nur mit seiner Nummer.
          - Nummeriere alle Instrumente von links, beginnend mit 1. Welches mit der Einheit {unit} zeigt am meisten? Gib nur seine Nummer an.
        reading: Nummer {number} von links zeigt {reading} {unit}.
        result: Am höchsten ist also Nummer {number}.
