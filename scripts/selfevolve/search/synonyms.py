"""Words that stand for one another in a request, in English and Chinese. A line is a group; hyphens join a phrase."""

GROUPS = """
delete remove purge wipe erase prune drop cleanup clean truncate 删 清理 清空 清除 清掉 移除
rename 重命名 改名
copy duplicate clone 复制 拷贝
move relocate migrate 迁移 搬 移动
replace swap substitute 替换 更换 换掉 换成
overwrite clobber 覆盖
backup snapshot dump 备份
restore recover 恢复 还原
revert rollback roll-back undo 回滚 撤销 回退 撤回
install setup reinstall 安装
upgrade bump outdated 升级
dependency package library requirements lockfile 依赖
deploy release ship publish rollout launch 部署 发布 上线 发版
production prod live 生产 线上
staging sandbox 预发 测试环境
build compile bundle 构建 编译 打包
test pytest jest unittest vitest coverage spec 测试 单测 用例
mock patch stub monkeypatch fixture 模拟
flaky intermittent randomly 偶发 偶尔
ci pipeline github-actions jenkins workflow 流水线
lint linter formatter prettier eslint ruff black 格式化
git repo repository github gitlab 仓库
branch 分支
commit 提交
push remote origin upstream 推送 远程 远端
merge combine consolidate concatenate 合并 合回 合入
rebase squash amend rewrite-history 变基
conflict 冲突
pr pull-request merge-request review 评审 审查
diff compare comparison 对比 差异
hotfix urgent emergency 紧急 热修
stash uncommitted unstaged untracked 未提交 暂存
tag label 标签
gitignore ignore exclude 忽略 排除
docker container dockerfile compose containerize 容器 镜像
kubernetes k8s kubectl helm pod cluster 集群
volume mount 挂载 数据卷
cloud aws gcp azure terraform 云服务
bucket s3 oss 对象存储
server host vm vps ec2 服务器 主机
proxy nginx gateway 代理 网关
port listen localhost 端口
domain dns hostname url 域名 网址
certificate cert tls ssl https 证书
shell bash zsh sh terminal 终端 命令行
script automate 脚本
cron crontab nightly hourly scheduled periodic 定时
environment env dotenv 环境变量
config configuration settings yaml toml 配置
directory folder path 目录 文件夹 路径
disk storage gb 磁盘 硬盘
memory ram oom 内存
log logging logger 日志
alert alarm monitor 告警 报警 监控
restart reboot reload 重启
kill terminate shutdown 杀掉 关闭
macos mac macbook osx
windows win10 win11 powershell
linux ubuntu debian centos alpine
arm arm64 m1 m2 m3 apple-silicon amd64 x86 architecture 架构
python py pip pypi virtualenv venv pyproject wheel
javascript js typescript ts node npm pnpm yarn
react jsx tsx component vue nextjs useeffect 组件
async asyncio await coroutine 异步 协程
concurrent parallel thread multiprocessing race simultaneous 并发 并行 线程
lock deadlock mutex 锁
cache memoize cdn redis stale 缓存
queue worker kafka celery 队列
exception traceback crash 异常 崩溃 报错
slow performance latency faster speed optimize 慢 性能 优化
timeout hang stuck 超时 卡住
retry backoff resend 重试 重发
rate-limit throttle quota 429 限流 频率 配额
api endpoint rest graphql 接口
webhook callback 回调
http curl fetch axios 请求
json payload serialize 序列化
parse extract regex 解析 提取 正则
encoding unicode utf8 gbk charset garbled bom emoji 编码 乱码
sql database db postgres postgresql mysql sqlite mariadb 数据库
query select 查询
schema ddl migration alter 建表 表结构
column field 字段 列
row record 记录
table 表格 数据表
index 索引
null nullable blank empty missing nan 空值 为空 空白
duplicate dedupe deduplicate unique twice idempotent 重复 去重 唯一
transaction atomic 事务
join relation foreign-key 关联 外键
sum total aggregate subtotal tally 求和 合计 汇总 总数 总额 统计
average mean median 平均
count 计数 数量
sort order rank 排序 排名
filter 筛选 过滤
paginate pagination paging cursor offset 分页 翻页
bulk batch mass 批量
large huge enormous massive million giant 大量 海量
import ingest load 导入
export download 导出 下载
upload 上传
sync synchronize mirror rsync 同步
spreadsheet sheet excel xlsx workbook worksheet wps openpyxl 表格 工作表
csv tsv
cell 单元格
formula 公式
lookup vlookup xlookup 查找 匹配
pivot 透视
chart graph plot dashboard 图表
pandas dataframe
money price amount currency payment revenue invoice billing refund 金额 价格 支付 退款 账单 余额
decimal float rounding precision 小数 精度 四舍五入
percent percentage ratio 百分比 比例
phone mobile-number zip-code postcode 手机号 电话 邮编
date timestamp datetime 日期 时间戳
timezone time-zone utc dst daylight gmt pst est cet 时区 夏令时
expire expiry ttl deadline 过期 到期 失效
calendar event meeting appointment standup 日历 日程 会议 开会
schedule book reschedule arrange 安排 预约 改期
recurring repeating weekly monthly series 每周 每月 周期 例会
invite attendee guest participant invitation 邀请 参会
vacation holiday absence pto 假期 休假 请假 节假日 放假 调休
availability busy free-slot 空闲 忙闲
cancel 取消
remind reminder notify notification ping 提醒 通知
mention 提及 艾特
email mail gmail outlook inbox smtp imap 邮件 邮箱
reply respond 回复
forward 转发
recipient cc bcc 收件人 抄送 密送
attachment attach enclose 附件
newsletter campaign broadcast announcement mailing 群发 公告
thread conversation 会话 对话
send post deliver 发送 发到 发给 推送
message chat dm 消息 聊天
group channel 群
bot chatbot robot 机器人
feishu lark 飞书
bitable 多维表格
wechat weixin 微信
wecom 企业微信 企微
dingtalk 钉钉
official-account 公众号 服务号
miniprogram mini-program 小程序
doc document docx wiki 文档
slide deck presentation ppt pptx 幻灯片
report digest 报告 报表 周报 日报
template 模板
article blog 文章 推文
approval approve 审批 审核
share collaborator 分享 共享 协作
permission access privilege chmod forbidden denied 403 权限 授权
auth authentication login signin oauth sso 401 登录 认证 鉴权
secret credential password token api-key 密钥 密码 令牌 凭证
signature verify hmac 签名 验签
encrypt decrypt hash 加密 解密
private confidential sensitive personal pii leak 隐私 敏感 泄露 脱敏
external outside vendor supplier client partner 外部 供应商
web website site frontend webpage html 网页 网站 前端 页面
backend server-side ssr 后端 服务端
browser chrome safari firefox 浏览器
scrape crawl playwright selenium puppeteer 爬虫 抓取 爬取
css style stylesheet tailwind 样式
layout flex flexbox grid overflow 布局
mobile phone ios iphone android responsive 手机 移动端
theme dark-mode 主题 深色
modal dialog popup overlay 弹窗 对话框
button click 按钮 点击
form input textarea 表单 输入框
keyboard shortcut hotkey keydown 键盘 快捷键
enter 回车
accessibility a11y aria screen-reader 无障碍
cookie session localstorage
cors cross-origin 跨域
redirect route router 跳转 路由 重定向
search autocomplete typeahead 搜索
image picture photo png jpg jpeg screenshot thumbnail 图片 照片 截图 封面
video audio ffmpeg mp4 mp3 视频 音频
font typeface 字体
color 颜色
compress zip archive tar unzip 压缩 解压 归档
convert transform 转换 转成
translate translation locale i18n localize 翻译 国际化 多语言
validate validation sanitize escape 校验 验证 转义
refactor restructure 重构
llm prompt gpt openai 大模型 提示词
subagent delegate 子代理
firewall ufw iptables security-group 防火墙
ssh sshd scp sftp 远程登录
daemon systemd systemctl launchd background 后台 守护
e2e cypress playwright 端到端
cli command-line argparse 命令行
classifier training finetune sklearn pytorch 训练 微调
gpu cuda nvidia 显卡 显存
scan scanned ocr 扫描
resize crop scale 缩放 裁剪
optional extras 可选
version semver changelog 版本号
stream chunk incremental 流式 分批 增量
default fallback 默认值
subtotal breakdown 分组 小计
header heading 表头 标题
sms text-message 短信
contact address-book 联系人 通讯录
follower subscriber 粉丝 订阅
unsubscribe 退订
ticket issue jira 工单
room venue 会议室
slack discord telegram
flight hotel itinerary 机票 酒店 行程
uppercase lowercase capitalise capitalize 大小写
travel trip abroad overseas international getaway 旅行 旅游 出差 出国 出境
flight fly airline airport layover airfare 航班 飞机 机场 转机
hotel airbnb accommodation lodging hostel 酒店 民宿 住宿
railway rail train-ticket 火车 高铁 车票 动车
passport visa immigration 护照 签证
luggage baggage suitcase carry-on 行李
taxi cab uber ride 打车 网约车 出租车
car vehicle 汽车 车辆
restaurant dinner lunch reservation catering 餐厅 聚餐 订位 晚饭 午饭
meal recipe cook menu grocery takeaway 菜谱 做饭 外卖 买菜
allergy allergic dietary vegetarian vegan gluten 过敏 忌口
buy purchase shop checkout cart 购买 下单 网购 采购
parcel delivery courier shipment 快递 包裹 物流 寄
gift birthday anniversary 礼物 生日 纪念日
subscription renew renewal trial membership 续费 会员 试用
discount coupon promotion voucher 折扣 优惠 促销
bank wire iban payee remittance 银行 转账 汇款 打款
expense reimburse receipt 报销 发票 收据
tax vat irs 报税 个税 税率
salary payroll wage overtime 工资 薪资 加班 考勤
rent rental lease landlord tenant apartment 租房 房东 房租 退租
contract agreement clause nda 合同 协议 条款
insurance warranty 保险 保修 理赔
doctor dentist clinic hospital 医生 医院 挂号 看病
medicine medication prescription pill dose 吃药 用药 处方
furniture sofa couch wardrobe mattress 家具 沙发
thermostat heating air-conditioning 空调 暖气 温控
lamp bulb lighting 灯光 开灯 关灯
kid child daughter son 孩子 儿子 女儿
parent mum mom dad mother father grandma 父母 妈妈 爸爸 老人 长辈
executive ceo cfo cto vp leadership boss manager 领导 老板 高管
candidate applicant interview hire recruit 候选 面试 招聘
resume cv cover-letter 简历 求职
customer buyer 客户 顾客
complaint apology apologize angry upset 投诉 道歉
summary summarize recap tldr minutes 总结 摘要 纪要
proofread polish rewrite reword paraphrase 润色 改写 校对
citation cite reference bibliography 引用 参考文献
paper thesis academic dissertation manuscript literature 论文 学术
advertising ad marketing slogan poster 广告 文案 宣传 海报 营销
tweet twitter linkedin instagram social-media 微博 小红书 朋友圈
survey questionnaire poll 问卷 调查 投票
printer printing printout 打印
incident outage postmortem downtime 事故 故障 复盘
release-notes changelog 更新日志
experiment significance variant conversion 实验 显著 转化率
forecast predict time-series 预测 时序
evaluate accuracy benchmark metric 评估 准确率 指标
notebook jupyter colab ipynb
loop iterate foreach 循环 遍历
orm django sqlalchemy prisma activerecord hibernate
subprocess spawn exec 子进程
symlink symbolic-link 软链
filename file-name 文件名
whitespace trailing indent 空格 缩进
line-ending crlf newline 换行
deprecate legacy obsolete sunset 废弃 下线
feature-flag toggle canary 灰度 开关
health-check readiness liveness probe 健康检查 探针
replica replication failover standby 主从 从库 副本
app-store testflight play-store 上架 应用商店
offline disconnect unreachable 离线 断网 断开
wifi router network 网络 路由器
captcha two-factor 2fa mfa otp 验证码
spam junk phishing scam 垃圾邮件 钓鱼 诈骗
redact anonymize mask 脱敏 打码 匿名
dropbox onedrive icloud google-drive 网盘 云盘
"""
