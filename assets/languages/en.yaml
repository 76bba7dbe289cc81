# All that a row says in English. To add a language, copy this file into a folder of your `scenes`, rename `en`, and
# translate the texts. Keep each {placeholder} as it is.
languages:
  en:
    decimal_mark: "."
    spaces_between_sentences: true
    answer_line: "Answer: {answer}"
    # Sentences that are added to a prompt.
    requests:
      steps: Before that, give your steps; then put it on the last line, after 'Answer:'.
      decline: If there is no such dial, answer 'no dial'. If it cannot be read, answer 'unreadable'.
      scale: Read the scale in {unit}.
      quantity: The question is about the {quantity}.
    no_dial:
      answer: no dial
      step: I find no scale with a pointer on it.
    unreadable:
      answer: unreadable
      step: There is a dial, but no pointer can be made out on it.
    phrases:
      minute: "{number} minute"
      minutes: "{number} minutes"
      division: "{number} division"
      divisions: "{number} divisions"
      multiplied: "{numeral} (for {value})"

    # Each row takes one wording for the reading. "Position 3" is where a clock prints its 3.
    wordings:
      plain:
        clock_prompt: What time does the clock show? Answer as HH:MM, with hours from 01 to 12.
        gauge_prompt: What does the gauge read, in {unit}? Answer with the number alone.
        clock:
          hands: The short hand gives the hour and the long hand gives the minutes.
          second_hand: The thinnest hand counts seconds and does not matter here.
          alarm_hand: A thin hand marks the alarm and is not the time.
          hour_on: The hour hand points straight at position {hour}.
          hour_between: The hour hand has passed position {hour} and has not reached position {next_hour}.
          minute_on: The minute hand points at position {position}, which stands for {minutes}.
          minute_past: The minute hand is {past} past position {position}, which stands for {position_minutes}, so it shows {minutes}.
        gauge:
          needle: The needle moves over a scale from {minimum} to {maximum} {unit}.
          set_point: Another pointer, thin and with no tail, marks a set point and is not the reading.
          drag: A thin pointer with no tail keeps the highest reading so far, and is not the reading now.
          two_scales: The dial has a scale in {unit} and one in {other_unit}. The one in {unit} is wanted.
          multiplier: Each printed numeral stands for {multiplier} times itself.
          on_label: It points straight at the mark labelled {label}.
          near_label: It is nearest to the mark labelled {label}.
          between: It lies between the marks labelled {lower} and {upper}.
          beyond: It lies past the last labelled mark, {lower}.
          step: Each small division is worth {step} {unit}.
          rounding: The count is rounded to the nearest {resolution} {unit}.
          count_up: The needle is {divisions} above {label}, and that makes {value}.
          count_down: The needle is {divisions} below {label}, and that makes {value}.
          reading: The gauge reads {value} {unit}.

      terse:
        clock_prompt: Read this analog clock. Reply with the time as HH:MM on a 12-hour dial.
        gauge_prompt: Read this gauge. Reply with one number, in {unit}.
        clock:
          hands: "Indicators: short hand for hours, long hand for minutes."
          second_hand: "Second hand: ignored."
          alarm_hand: "Thin alarm hand: ignored."
          hour_on: "Hour hand: on position {hour}."
          hour_between: "Hour hand: between position {hour} and position {next_hour}."
          minute_on: "Minute hand: on position {position}, so {minutes}."
          minute_past: "Minute hand: {past} past position {position}, so {minutes}."
        gauge:
          needle: "Indicator: a needle, on a scale from {minimum} to {maximum} {unit}."
          set_point: "Set-point marker: ignored."
          drag: "Drag pointer: ignored."
          two_scales: "Scales: {unit} and {other_unit}. Using {unit}."
          multiplier: "Numerals: times {multiplier}."
          on_label: "Needle: on the mark labelled {label}."
          near_label: "Needle: nearest to the mark labelled {label}."
          between: "Needle: between the marks labelled {lower} and {upper}."
          beyond: "Needle: past the last labelled mark, {lower}."
          step: "Minor step: {step} {unit}."
          rounding: "Rounding: to the nearest {resolution} {unit}."
          count_up: "Count: {divisions} above {label}."
          count_down: "Count: {divisions} below {label}."
          reading: "Reading: {value} {unit}."

      thinking:
        clock_prompt: Look at the hands of the clock and tell me the time, to the minute, as HH:MM. Ignore any second hand.
        gauge_prompt: Look at the needle and tell me the value it indicates, in {unit}. Give only the number.
        clock:
          hands: I first tell the hands apart. The shorter one is the hour hand and the longer one is the minute hand.
          second_hand: There is also a very thin second hand, which I leave aside.
          alarm_hand: A thin alarm hand shows too, and I leave it aside.
          hour_on: I see the hour hand exactly on position {hour}.
          hour_between: I see the hour hand after position {hour} and before position {next_hour}, so I take the earlier hour.
          minute_on: The minute hand rests on position {position}. That is {minutes} after the hour.
          minute_past: The minute hand has gone {past} past position {position}. Counting on from {position_minutes} gives {minutes}.
        gauge:
          needle: I find the needle and its scale, which runs from {minimum} to {maximum} {unit}.
          set_point: Another pointer only marks a set point, so I leave it aside.
          drag: A thin drag pointer only keeps the highest reading so far, so I leave it aside.
          two_scales: I see two scales. I leave the one in {other_unit} aside and use the one in {unit}.
          multiplier: I must multiply each printed numeral by {multiplier}.
          on_label: Its tip sits right on the mark labelled {label}.
          near_label: Its tip comes closest to the mark labelled {label}.
          between: Its tip falls between the marks labelled {lower} and {upper}.
          beyond: Its tip has gone past the last labelled mark, {lower}.
          step: From one small mark to the next is {step} {unit}.
          rounding: I round my count to the nearest {resolution} {unit}.
          count_up: I count {divisions} above {label}, each worth {step}.
          count_down: I count {divisions} below {label}, each worth {step}.
          reading: So the reading is {value} {unit}.

      inspector:
        clock_prompt: Report the time on the dial in the picture. Use the form HH:MM, on a 12-hour dial.
        gauge_prompt: Report the reading of the instrument in the picture, in {unit}, as a plain number.
        clock:
          hands: Hours are read from the shorter hand, minutes from the longer one.
          second_hand: The slender second hand is not part of the reading.
          alarm_hand: The thin alarm hand is not part of the reading.
          hour_on: The hour hand is aligned with position {hour}.
          hour_between: The hour hand stands between position {hour} and position {next_hour}.
          minute_on: The minute hand is aligned with position {position}, equal to {minutes}.
          minute_past: The minute hand stands {past} past position {position}, for a total of {minutes}.
        gauge:
          needle: The value is shown by a needle on a scale from {minimum} to {maximum} {unit}.
          set_point: The set-point indicator is not part of the reading.
          drag: The drag pointer holds the maximum, and is not part of the reading.
          two_scales: Of the scales in {unit} and {other_unit}, that in {unit} is reported.
          multiplier: Printed numerals are multiplied by {multiplier}.
          on_label: The needle is aligned with the mark labelled {label}.
          near_label: The needle is closest to the mark labelled {label}.
          between: The needle stands between the marks labelled {lower} and {upper}.
          beyond: The needle stands past the last labelled mark, {lower}.
          step: The scale is divided in steps of {step} {unit}.
          rounding: The position is taken to the nearest {resolution} {unit}.
          count_up: The needle is {divisions} above {label}.
          count_down: The needle is {divisions} below {label}.
          reading: The indicated value is {value} {unit}.

    # How a question about a whole scene says which instrument is meant.
    naming:
      place: Look at the {ordinal} instrument from the {side}.
      measure: Look at the instrument that measures {measure}.
      clock: Look at the clock.
      tag: Look at the instrument that is tagged {tag}.
      box: Look at the instrument in the box {box}, which is [left, top, right, bottom] from 0 to {grid}.
      first: first
      second: second
      third: third
      fourth: fourth
      left: left
      right: right
      top: top
      bottom: bottom
      pressure: pressure
      temperature: temperature
      voltage: voltage
      current: electric current
      flow: flow
      speed: speed
      weight: weight

    # What a question calls each quantity of an instrument that has several.
    quantities:
      temperature: temperature
      humidity: humidity
      pressure: pressure
      air_pressure: air pressure

    # The instruments that are read by a rule of their own. Where a step is not here, the wording's for gauges is said.
    rules:
      register:
        prompt:
          - What does the meter read, in {unit}? Give the count that it has completed, as a number alone.
          - Read this meter down to its last digit, in {unit}, and do not round up. Reply with one number.
        hint: The meter is read digit by digit, and never rounded up.
        steps:
          digits: I read one digit from each place, from the highest to the lowest. It is the digit that was last passed.
          alternate: Not all of the dials turn the same way.
          test_dials: The dials that have no digits are for testing, and do not count.
          between: The pointer for {place} {unit} lies between {digit} and {next_digit}, which gives {digit}.
          on_digit: The pointer for {place} {unit} is on {digit}.
          just_past: The pointer for {place} {unit} is on {digit}, and the next place has passed 0, which gives {digit}.
          not_yet: The pointer for {place} {unit} seems to be on {next_digit}, but the next place has not yet reached 0, which gives {digit}.
          drum: The drum for {place} {unit} shows {digit}.
          rolling: The drum for {place} {unit} is rolling from {digit} to {next_digit}, which gives {digit}.
          reading: The digits are {digits}, so the meter reads {value} {unit}.
      coarse_and_fine:
        prompt:
          - What is the whole reading of this instrument, in {unit}? Take all of its pointers together, and answer with the number alone.
          - Read the fine scale together with the count of its turns. Give the total in {unit}, as one number.
        hint: The reading is the total of the fine scale and the count of its turns.
        steps:
          gears: The finest pointer goes round once for every {turn} {unit}, and its turns are counted.
          counted: The pointer that counts in steps of {turn} {unit} has passed {turns} of them, which makes {amount} {unit}.
          not_yet: The pointer that counts in steps of {turn} {unit} is close to its next step, but the finer one has not finished its turn. So it has passed {turns} of them, which makes {amount} {unit}.
          fine: The finest pointer is {divisions} past the start of its turn, each worth {step} {unit}, which makes {amount} {unit}.
          reading: Together that is {sum}, so the reading is {value} {unit}.
      compass:
        prompt:
          - At which bearing on the card, in {unit}, does the north end of the compass needle point? That is the longer end. Answer with the number alone.
          - Read this compass at the longer end of its needle. Give the bearing on its card in {unit}, as one number.
        hint: A compass is read at the longer end of its needle.
        steps:
          needle: The needle has two ends, and the longer one is read. The card goes once round, in {unit}.
          reading: The bearing is {value} {unit}.
      straight:
        prompt:
          - What does this instrument show on its straight scale, in {unit}? Answer with the number alone.
          - Read the straight scale. Reply with one number, in {unit}.
        hint: The instrument has a straight scale.
        steps:
          column: The end of the liquid is read, on a scale from {minimum} to {maximum} {unit}.
          float: The top edge of the float is read, on a scale from {minimum} to {maximum} {unit}.
          slider: A pointer slides along a scale from {minimum} to {maximum} {unit}.
          two_scales: There is a scale in {unit} and one in {other_unit}. The one in {unit} is wanted.
          on_label: It is in line with the mark labelled {label}.
          near_label: It is nearest to the mark labelled {label}.
          between: It lies between the marks labelled {lower} and {upper}.
          count_up: It is {divisions} above {label}, and that makes {value}.
          count_down: It is {divisions} below {label}, and that makes {value}.
          reading: The reading is {value} {unit}.

    # The other questions. A prompt may be a list, of which each row takes one.
    tasks:
      range:
        prompt:
          - What is the range of the scale, in {unit}? Give its lowest and its highest value, as 'LOW to HIGH'.
          - From which value to which does this gauge measure, in {unit}? Answer as 'LOW to HIGH'.
        first: The numeral at the low end of the scale is {numeral}.
        last: The numeral at the high end is {numeral}.
        result: So the scale runs from {minimum} to {maximum} {unit}.
        answer: "{minimum} to {maximum}"
      unit:
        prompt:
          - In which unit does this gauge measure? Answer with the unit alone.
          - Which unit is printed on the dial? Give only the unit.
        printed: The face has "{text}" printed on it.
        multiplier: The factor {multiplier} belongs to the numerals, and is not part of the unit.
      division:
        prompt:
          - How much is the smallest division of the scale worth, in {unit}? Answer with the number alone.
          - By how many {unit} do two neighbouring marks of the scale differ? Give only the number.
        count: From {lower} to {upper} {unit}, I count {divisions}.
        result: So each division is worth {step} {unit}.
      zone:
        prompt:
          - Which coloured zone does the needle point into? Answer '{green}', '{yellow}', '{red}' or '{none}'.
          - "Name the colour of the zone at the needle, with one of these words: {green}, {yellow}, {red}, {none}."
        inside: That is inside the {color} zone, which runs from {start} to {end} {unit}.
        outside: No coloured zone covers {value} {unit}.
        green_answer: green
        yellow_answer: yellow
        red_answer: red
        none_answer: none
      limit:
        prompt:
          - Is the reading above or below {limit} {unit}? Answer '{above}' or '{below}'.
          - The limit is {limit} {unit}. On which side of it is the reading? Reply with '{above}' or '{below}'.
        above: "{value} {unit} is more than the limit of {limit} {unit}."
        below: "{value} {unit} is less than the limit of {limit} {unit}."
        above_answer: above
        below_answer: below
      convert:
        prompt:
          - Read the gauge in {unit} and convert the reading to {target}, using {formula}. Round to the nearest {precision}, and give the number with its unit.
          - The scale is in {unit}. What is the reading in {target}, if {formula}? Give it to the nearest {precision}, with its unit.
        result: Converted and rounded, {calculation} gives {result} {target}.
      until:
        prompt:
          - How many minutes is it from the time on the clock until {time}? Answer with the number alone.
          - A train leaves at {time}. By this clock, how many minutes are left? Give only the number.
        result: The clock shows {now}. From there to {time} is {minutes}.
      tip:
        prompt:
          - Point at the tip of {pointer}. Answer as (x, y), where x runs from 0 at the left of the picture to {grid} at its right, and y from 0 at the top to {grid} at the bottom.
          - Where in the picture is the tip of {pointer}? Give (x, y), with (0, 0) at the top left corner and ({grid}, {grid}) at the bottom right.
        which: I follow {pointer} from its pivot to the end that points at the scale.
        place: That end is {x} of {grid} from the left, and {y} of {grid} from the top.
        hour: the hour hand
        minute: the minute hand
        needle: the needle that gives the reading
      choice:
        clock_prompt:
          - "What time does the clock show?\n{options}\nAnswer with the letter alone."
          - "Which of these times is on the dial?\n{options}\nGive only its letter."
        gauge_prompt:
          - "What does the gauge read, in {unit}?\n{options}\nAnswer with the letter alone."
          - "Which of these values, in {unit}, does the instrument show?\n{options}\nGive only its letter."
        result: That makes {value}, which is option {letter}.
      count:
        prompt:
          - How many analog instruments, such as clocks, gauges and meters, are in the picture? Answer with the number alone.
          - Count the instruments that have a scale and a pointer or a level. Give only the number.
        found: I find instruments in the boxes {boxes}.
        result: That makes {count}.
      locate:
        prompt:
          - Where is the instrument? Give the box round its dial and bezel as [left, top, right, bottom], each from 0 to {grid}.
          - Draw a box round the instrument's dial and bezel. Answer as [left, top, right, bottom], with 0 at the picture's top left and {grid} at its bottom right.
        result: It reaches from {left} to {right} across, and from {top} to {bottom} down, of {grid}.
      read_all:
        prompt:
          - "Read every instrument, from left to right, in these units: {units}. Give the readings alone, with semicolons between them."
          - "From left to right, the instruments are read in: {units}. List their readings in that order, without units, parted by semicolons."
        reading: Number {number} from the left reads {reading}.
        time: HH:MM
      highest:
        prompt:
          - Of the instruments that read in {unit}, which shows the highest value? Count all instruments from the left, and answer with its number alone.
          - Number all the instruments from the left, starting at 1. Which of those in {unit} has the highest reading? Give only its number.
        reading: Number {number} from the left reads {reading} {unit}.
        result: So the highest is number {number}.
