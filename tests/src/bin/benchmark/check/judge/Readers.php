<?php

declare(strict_types=1);

namespace Judge;

use Magento\Cron\Model\Schedule;
use Magento\Framework\App\ResourceConnection;
use Magento\Framework\DB\Adapter\Pdo\Mysql;
use Magento\Framework\Setup\Declaration\Schema\SchemaConfig;
use Magento\Framework\Simplexml\Element;
use Magento\Framework\View;
use Magento\Setup\Module\Di\Code\Scanner\XmlScanner;
use Magento\Theme\Model\Theme\Data\Collection as Themes;
use ReflectionClass;

/** Has Magento read a file of configuration or layout, and use the values in it. */
final class Readers
{
    private const READERS = [
        'acl.xml' => 'Magento\Framework\Acl\AclResource\Config\Reader\Filesystem',
        'config.xml' => 'Magento\Framework\App\Config\Initial\Reader',
        'crontab.xml' => 'Magento\Cron\Model\Config\Reader\Xml',
        'email_templates.xml' => 'Magento\Email\Model\Template\Config\Reader',
        'events.xml' => 'Magento\Framework\Event\Config\Reader',
        'extension_attributes.xml' => 'Magento\Framework\Api\ExtensionAttribute\Config\Reader',
        'indexer.xml' => 'Magento\Framework\Indexer\Config\Reader',
        'menu.xml' => 'Magento\Backend\Model\Menu\Config\Reader',
        'module.xml' => 'Magento\Framework\Module\ModuleList\Loader',
        'routes.xml' => 'Magento\Framework\App\Route\Config\Reader',
        'schema.graphqls' => 'Magento\Framework\GraphQlSchemaStitching\GraphQlReader',
        'system.xml' => 'Magento\Config\Model\Config\Structure\Reader',
        'webapi.xml' => 'Magento\Webapi\Model\Config\Reader',
        'widget.xml' => 'Magento\Widget\Model\Config\Reader',
    ];

    public function __construct(private readonly Shop $shop)
    {
    }

    public function read(string $file): void
    {
        $name = basename($file);
        $reader = isset(self::READERS[$name]) ? $this->shop->objects->create(self::READERS[$name]) : null;
        $scope = basename(dirname($file));
        $data = $name === 'module.xml' ? $reader->load() : $reader?->read($scope === 'etc' ? 'global' : $scope);
        match ($scope === 'layout' ? $scope : $name) {
            'crontab.xml' => $this->schedule($data),
            'db_schema.xml' => $this->declareTables(),
            'di.xml' => (new Code($this->shop))->generate(XmlScanner::class, $file),
            'email_templates.xml' => $this->findEmails($file),
            'layout' => $this->layOut($file),
            'menu.xml' => $this->findParents($data),
            default => null,
        };
    }

    /** @param array<string, array<string, array<string, string>>> $groups */
    private function schedule(array $groups): void
    {
        $schedule = (new ReflectionClass(Schedule::class))->newInstanceWithoutConstructor();
        foreach (array_filter(array_column(array_merge(...array_values($groups)), 'schedule')) as $expression) {
            foreach (array_slice($schedule->setCronExpr($expression)->getCronExprArr(), 0, 5) as $field) {
                $schedule->matchCronExpression($field, -1);
            }
        }
    }

    private function declareTables(): void
    {
        // The schema's builder only derives names, and asks the server for its version.
        $resources = new class extends ResourceConnection {
            public function __construct()
            {
            }

            public function getTablePrefix(): string
            {
                return '';
            }

            public function getConnection(mixed $resourceName = ''): Mysql
            {
                return new class extends Mysql {
                    public function __construct()
                    {
                    }

                    /** @return array<string, string> */
                    public function fetchPairs(mixed $sql, mixed $bind = []): array
                    {
                        return ['version' => '8.0.0'];
                    }
                };
            }
        };
        (fn (): object => $this->_sharedInstances[ResourceConnection::class] = $resources)->call($this->shop->objects);
        $this->shop->objects->create(SchemaConfig::class)->getDeclarationConfig();
    }

    /**
     * The test of `Menu\Builder`, which itself needs a session.
     *
     * @param list<array<string, string>> $commands
     */
    private function findParents(array $commands): void
    {
        foreach (array_diff(array_column($commands, 'parent'), array_column($commands, 'id')) as $id) {
            complain("Specified invalid parent id ($id)");
        }
    }

    private function findEmails(string $file): void
    {
        foreach (simplexml_load_file($file)->template as $email) {
            $this->find('email', "{$email['module']}::{$email['file']}", (string) $email['area']);
        }
    }

    private function layOut(string $file): void
    {
        $layout = simplexml_load_file($file, Element::class);
        $validator = $this->shop->objects->create(View\Model\Layout\Update\Validator::class);
        $validator->isValid("<handle id=\"handle\">{$layout->innerXml()}</handle>", 'layout_merged', false);

        $containers = new View\Layout\Generator\Container();
        foreach ($layout->xpath('//container') as $container) {
            $options = array_map('strval', iterator_to_array($container->attributes()));
            attempt(fn () => (fn () => $this->validateOptions($options))->call($containers));
        }
        foreach ($layout->xpath('//block/@template[contains(., "::")]') as $template) {
            $this->find('template', (string) $template, $this->shop->area);
        }
    }

    /** A file is missing if no theme of the area finds it. */
    private function find(string $type, string $id, string $area): void
    {
        [$module, $name] = explode('::', $id);
        $fallback = $this->shop->objects->get(View\Design\FileResolution\Fallback\Resolver\Simple::class);
        foreach ($this->shop->objects->get(Themes::class) as $theme) {
            if ($theme->getArea() === $area && $fallback->resolve($type, $name, $area, $theme, null, $module)) {
                return;
            }
        }
        complain("Invalid template file: $id");
    }
}
