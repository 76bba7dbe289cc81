# All that a row says in Simplified Chinese. The translation is model-written. en.yaml explains the keys.
languages:
  zh:
    decimal_mark: "."
    spaces_between_sentences: false
    answer_line: "答案：{answer}"
    requests:
      steps: 请先写出步骤，再把结果写在最后一行的“答案：”之后。
      decline: 如果图中没有这样的表盘，请回答“没有表盘”。如果读不出来，请回答“无法读取”。
      scale: 请读取单位为 {unit} 的刻度。
      quantity: 这里问的是{quantity}。
    no_dial:
      answer: 没有表盘
      step: 我没有找到带指针的刻度盘。
    unreadable:
      answer: 无法读取
      step: 图中有表盘，但上面看不到指针。
    phrases:
      minute: "{number} 分钟"
      minutes: "{number} 分钟"
      division: "{number} 小格"
      divisions: "{number} 小格"
      multiplied: "{numeral}（代表 {value}）"

    wordings:
      plain:
        clock_prompt: 这个时钟显示的是几点几分？请按 HH:MM 的格式回答，小时取 01 到 12。
        gauge_prompt: 这个仪表的读数是多少（单位：{unit}）？请只回答数字。
        clock:
          hands: 短针表示小时，长针表示分钟。
          second_hand: 最细的指针是秒针，这里不用考虑。
          alarm_hand: 有一根细针标示闹铃时间，不是当前时间。
          hour_on: 时针正好指向 {hour} 的位置。
          hour_between: 时针已经走过 {hour} 的位置，还没有到 {next_hour} 的位置。
          minute_on: 分针指向 {position} 的位置，表示 {minutes}。
          minute_past: 分针走过 {position} 的位置（代表 {position_minutes} 分钟）又多了 {past}，所以是 {minutes}。
        gauge:
          needle: 指针所在刻度的量程是 {minimum} 到 {maximum} {unit}。
          set_point: 另一根没有尾部的细指针标示设定值，不是读数。
          drag: 一根没有尾部的细指针记录迄今的最大值，不是当前读数。
          two_scales: 表盘上有两圈刻度，单位分别是 {unit} 和 {other_unit}。要读的是单位为 {unit} 的那一圈。
          multiplier: 表盘上的每个数字都要乘以 {multiplier}。
          on_label: 指针正好指向标有 {label} 的刻度线。
          near_label: 指针最接近标有 {label} 的刻度线。
          between: 指针位于标有 {lower} 和 {upper} 的两条刻度线之间。
          beyond: 指针已经越过最后一条带数字的刻度线 {lower}。
          step: 每小格代表 {step} {unit}。
          rounding: 读数精确到 {resolution} {unit}。
          count_up: 指针比 {label} 多 {divisions}，也就是 {value}。
          count_down: 指针比 {label} 少 {divisions}，也就是 {value}。
          reading: 仪表的读数是 {value} {unit}。

      terse:
        clock_prompt: 请读出这个指针式时钟的时间，用 12 小时制按 HH:MM 回答。
        gauge_prompt: 请读出这个仪表的示值，以 {unit} 为单位，只回答一个数字。
        clock:
          hands: 指针：短针为时针，长针为分针。
          second_hand: 秒针：忽略。
          alarm_hand: 闹铃细针：忽略。
          hour_on: 时针：在 {hour} 的位置。
          hour_between: 时针：在 {hour} 和 {next_hour} 的位置之间。
          minute_on: 分针：在 {position} 的位置，即 {minutes}。
          minute_past: 分针：过 {position} 的位置 {past}，即 {minutes}。
        gauge:
          needle: 指示方式：指针，量程 {minimum} 到 {maximum} {unit}。
          set_point: 设定值指针：忽略。
          drag: 最大值指针：忽略。
          two_scales: 刻度：{unit} 和 {other_unit}。采用 {unit}。
          multiplier: 数字：乘以 {multiplier}。
          on_label: 指针：在标有 {label} 的刻度线上。
          near_label: 指针：最接近标有 {label} 的刻度线。
          between: 指针：在标有 {lower} 和 {upper} 的刻度线之间。
          beyond: 指针：已过最后一条带数字的刻度线 {lower}。
          step: 分度值：{step} {unit}。
          rounding: 取整：精确到 {resolution} {unit}。
          count_up: 计数：比 {label} 多 {divisions}。
          count_down: 计数：比 {label} 少 {divisions}。
          reading: 读数：{value} {unit}。

      thinking:
        clock_prompt: 请看钟面上的指针，告诉我现在的时间，精确到分钟，格式为 HH:MM。不用管秒针。
        gauge_prompt: 请看指针，告诉我它指示的数值，单位是 {unit}。只给出数字即可。
        clock:
          hands: 我先区分指针：较短的是时针，较长的是分针。
          second_hand: 还有一根很细的秒针，我不考虑它。
          alarm_hand: 还能看到一根细的闹铃针，我不考虑它。
          hour_on: 我看到时针正好在 {hour} 的位置。
          hour_between: 我看到时针在 {hour} 的位置之后、{next_hour} 的位置之前，所以取前一个钟点。
          minute_on: 分针停在 {position} 的位置，也就是整点过 {minutes}。
          minute_past: 分针过了 {position} 的位置 {past}。从 {position_minutes} 接着数，得到 {minutes}。
        gauge:
          needle: 我先找到指针和它的刻度，量程是 {minimum} 到 {maximum} {unit}。
          set_point: 另一根指针只是标示设定值，我不考虑它。
          drag: 另一根细指针只是记录最大值，我不考虑它。
          two_scales: 我看到两圈刻度。我不看单位为 {other_unit} 的那一圈，只看单位为 {unit} 的那一圈。
          multiplier: 我需要把表盘上的每个数字乘以 {multiplier}。
          on_label: 针尖正好落在标有 {label} 的刻度线上。
          near_label: 针尖离标有 {label} 的刻度线最近。
          between: 针尖落在标有 {lower} 和 {upper} 的刻度线之间。
          beyond: 针尖已经越过最后一条带数字的刻度线 {lower}。
          step: 相邻两条小刻度线相差 {step} {unit}。
          rounding: 我把读数精确到 {resolution} {unit}。
          count_up: 我从 {label} 往上数 {divisions}，每小格是 {step}。
          count_down: 我从 {label} 往下数 {divisions}，每小格是 {step}。
          reading: 所以读数是 {value} {unit}。

    naming:
      place: 请看从{side}数{ordinal}个仪表。
      measure: 请看测量{measure}的仪表。
      clock: 请看时钟。
      tag: 请看标牌为 {tag} 的仪表。
      box: 请看方框 {box} 中的仪表，方框格式为 [左, 上, 右, 下]，取值从 0 到 {grid}。
      first: 第一
      second: 第二
      third: 第三
      fourth: 第四
      left: 左往右
      right: 右往左
      top: 上往下
      bottom: 下往上
      pressure: 压力
      temperature: 温度
      voltage: 电压
      current: 电流
      flow: 流量
      speed: 速度或转速
      weight: 重量

    quantities:
      temperature: 温度
      humidity: 湿度
      pressure: 压力
      air_pressure: 气压

    rules:
      register:
        prompt:
          - 这块计量表的读数是多少（单位：{unit}）？请只回答已经走完的数值。
          - 请把这块计量表读到最后一位，以 {unit} 为单位，不要向上取整，只回答一个数字。
        hint: 计量表要逐位读取，不向上取整。
        steps:
          digits: 从最高位到最低位，每一位读一个数字，取刚刚走过的那个。
          alternate: 各个表盘的转向不全相同。
          test_dials: 没有数字的表盘用于检验，不计入读数。
          between: "{place} {unit} 位的指针在 {digit} 和 {next_digit} 之间，取 {digit}。"
          on_digit: "{place} {unit} 位的指针指在 {digit} 上。"
          just_past: "{place} {unit} 位的指针指在 {digit} 上，下一位已经过了 0，取 {digit}。"
          not_yet: "{place} {unit} 位的指针看似指在 {next_digit} 上，但下一位还没有到 0，取 {digit}。"
          drum: "{place} {unit} 位的字轮显示 {digit}。"
          rolling: "{place} {unit} 位的字轮正从 {digit} 转向 {next_digit}，取 {digit}。"
          reading: 各位数字是 {digits}，所以读数是 {value} {unit}。
      coarse_and_fine:
        prompt:
          - 这个仪表的完整读数是多少（单位：{unit}）？请把所有指针合起来读，只回答数字。
          - 请把精细刻度和它转过的圈数合起来读，以 {unit} 为单位，只回答一个数字。
        hint: 读数是精细刻度与整圈数之和。
        steps:
          gears: 最精细的指针每 {turn} {unit} 转一圈，圈数另有指针记录。
          counted: 每步 {turn} {unit} 的指针走过了 {turns} 步，合 {amount} {unit}。
          not_yet: 每步 {turn} {unit} 的指针已接近下一步，但更精细的指针还没有转完一圈，所以只走过了 {turns} 步，合 {amount} {unit}。
          fine: 最精细的指针从起点走过了 {divisions}，每小格 {step} {unit}，合 {amount} {unit}。
          reading: 合计 {sum}，所以读数是 {value} {unit}。
      compass:
        prompt:
          - 指南针的北端，也就是较长的一端，指向刻度盘上的哪个数值（单位：{unit}）？请只回答数字。
          - 请按磁针较长的一端读出这个指南针，以 {unit} 为单位，只回答一个数字。
        hint: 指南针要按磁针较长的一端读数。
        steps:
          needle: 磁针有两端，要读的是较长的一端。刻度盘绕行一整圈，单位是 {unit}。
          reading: 方位是 {value} {unit}。
      straight:
        prompt:
          - 这个仪表的直线刻度上显示的是多少（单位：{unit}）？请只回答数字。
          - 请读出直线刻度上的示值，以 {unit} 为单位，只回答一个数字。
        hint: 这个仪表用的是直线刻度。
        steps:
          column: 要读的是液柱的末端，量程是 {minimum} 到 {maximum} {unit}。
          float: 要读的是浮子的上沿，量程是 {minimum} 到 {maximum} {unit}。
          slider: 指针沿着刻度滑动，量程是 {minimum} 到 {maximum} {unit}。
          two_scales: 有两排刻度，单位分别是 {unit} 和 {other_unit}。要读的是单位为 {unit} 的那一排。
          on_label: 它正好对齐标有 {label} 的刻度线。
          near_label: 它最接近标有 {label} 的刻度线。
          between: 它位于标有 {lower} 和 {upper} 的两条刻度线之间。
          count_up: 它比 {label} 多 {divisions}，也就是 {value}。
          count_down: 它比 {label} 少 {divisions}，也就是 {value}。
          reading: 读数是 {value} {unit}。

    tasks:
      range:
        prompt:
          - 这个仪表的量程是多少（单位：{unit}）？请按“下限 到 上限”的格式回答。
          - 以 {unit} 为单位，这个仪表能从多少测到多少？请按“下限 到 上限”的格式回答。
        first: 刻度起点的数字是 {numeral}。
        last: 刻度终点的数字是 {numeral}。
        result: 所以量程是 {minimum} 到 {maximum} {unit}。
        answer: "{minimum} 到 {maximum}"
      unit:
        prompt:
          - 这个仪表的测量单位是什么？请只回答单位。
          - 表盘上印的是什么单位？只给出单位即可。
        printed: 表盘上印着“{text}”。
        multiplier: 倍率 {multiplier} 是用来乘刻度数字的，不属于单位。
      division:
        prompt:
          - 这个仪表的分度值是多少（单位：{unit}）？请只回答数字。
          - 相邻两条刻度线相差多少 {unit}？只给出数字即可。
        count: 从 {lower} 到 {upper} {unit}，一共有 {divisions}。
        result: 所以每小格代表 {step} {unit}。
      zone:
        prompt:
          - 指针指在哪种颜色的区域？请回答“{green}”“{yellow}”“{red}”或“{none}”。
          - 请从下列词语中选一个，说明指针所在区域的颜色：{green}、{yellow}、{red}、{none}。
        inside: 这个读数在{color}区域内，该区域从 {start} 到 {end} {unit}。
        outside: "{value} {unit} 不在任何彩色区域内。"
        green_answer: 绿色
        yellow_answer: 黄色
        red_answer: 红色
        none_answer: 都不在
      limit:
        prompt:
          - 读数是高于还是低于 {limit} {unit}？请回答“{above}”或“{below}”。
          - 限值是 {limit} {unit}。读数与限值相比如何？请回答“{above}”或“{below}”。
        above: "{value} {unit} 大于限值 {limit} {unit}。"
        below: "{value} {unit} 小于限值 {limit} {unit}。"
        above_answer: 高于
        below_answer: 低于
      convert:
        prompt:
          - 请以 {unit} 为单位读数，再按 {formula} 换算成 {target}。结果精确到 {precision}，并带上单位。
          - 刻度的单位是 {unit}。已知 {formula}，读数是多少 {target}？请精确到 {precision}，并带上单位。
        result: 按 {calculation} 换算并四舍五入，得到 {result} {target}。
      until:
        prompt:
          - 从时钟显示的时间到 {time} 还有多少分钟？请只回答数字。
          - 火车 {time} 发车。按这个时钟，还剩多少分钟？只给出数字即可。
        result: 时钟显示 {now}。从这时到 {time} 还有 {minutes}。
      tip:
        prompt:
          - 请指出{pointer}针尖的位置，按 (x, y) 回答。x 从图片左边的 0 到右边的 {grid}，y 从上边的 0 到下边的 {grid}。
          - "{pointer}的针尖在图片的什么位置？请给出 (x, y)，左上角为 (0, 0)，右下角为 ({grid}, {grid})。"
        which: 我从转轴出发，沿着{pointer}找到指向刻度的那一端。
        place: 把图片的宽和高都看作 {grid}，这一端距左边 {x}，距上边 {y}。
        hour: 时针
        minute: 分针
        needle: 读数指针
      choice:
        clock_prompt:
          - "这个时钟显示的是几点几分？\n{options}\n请只回答选项字母。"
          - "钟面上的时间是下列哪一个？\n{options}\n只给出字母即可。"
        gauge_prompt:
          - "这个仪表的读数是多少（单位：{unit}）？\n{options}\n请只回答选项字母。"
          - "以 {unit} 为单位，仪表指示的是下列哪个数值？\n{options}\n只给出字母即可。"
        result: 结果是 {value}，对应选项 {letter}。
      count:
        prompt:
          - 图中有多少个钟表、压力表、计量表之类的模拟仪表？只回答数字。
          - 数一数带有刻度以及指针或液位的仪表。只给出数字。
        found: 我在方框 {boxes} 中找到了仪表。
        result: 一共是 {count} 个。
      locate:
        prompt:
          - 仪表在哪里？请以 [左, 上, 右, 下] 给出包住表盘和表圈的方框，各值从 0 到 {grid}。
          - 请框出仪表的表盘和表圈。以 [左, 上, 右, 下] 作答，图片左上角为 0，右下角为 {grid}。
        result: 按 {grid} 计，它横向从 {left} 到 {right}，纵向从 {top} 到 {bottom}。
      read_all:
        prompt:
          - 请从左到右读出每个仪表，单位依次为：{units}。只给出读数，用分号隔开。
          - 从左到右，各仪表的单位是：{units}。请按此顺序列出读数，不带单位，用分号隔开。
        reading: 左起第 {number} 个的读数是 {reading}。
        time: HH:MM
      highest:
        prompt:
          - 在以 {unit} 为单位的仪表中，哪一个读数最高？把所有仪表从左往右编号，只回答它的序号。
          - 把所有仪表从左往右、从 1 开始编号。单位为 {unit} 的仪表中哪一个读数最高？只给出序号。
        reading: 左起第 {number} 个的读数是 {reading} {unit}。
        result: 所以最高的是第 {number} 个。
